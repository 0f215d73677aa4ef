import PacerSystem

/// A temporary folder that lasts as long as the test that holds it.
final class ScratchFolder: Sendable {
  let path: String

  init() throws { path = try Files.makeTemporaryFolder() }

  deinit { try? Files.remove(path) }

  func file(_ bytes: [UInt8], named name: String = "file") throws -> String {
    try Files.write(bytes, to: "\(path)/\(name)")
    return "\(path)/\(name)"
  }
}

/// The message of the failure that `body` throws.
func complaint(_ body: () throws -> Any?) -> String {
  do {
    _ = try body()
    return "nothing was thrown"
  } catch {
    return "\(error)"
  }
}
