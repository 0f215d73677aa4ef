import PacerEngine
import PacerStore
import PacerSystem

/// The store's files, seen from outside, so these work even when it cannot be opened.
struct FileChecks {
  private let location: StoreLocation
  private let keyPaths: [String]
  private let folder: String
  private let backups: String

  private static let scantBytes: Int = 50_000_000
  private static let largeLogBytes: Int = 100_000_000

  init(_ configuration: Configuration) {
    location = configuration.location
    keyPaths = [configuration.keyPath, configuration.backup.keyPath].compactMap { $0 }
    folder = Files.folder(of: Files.resolved(location.path))
    backups = configuration.backup.folder(for: location)
  }

  func permissions() -> [Finding] {
    let store: [String] = ["", "-wal", "-shm"].map(location.sidecar)
    let exposed: [Finding] = (store + keyPaths + [backups]).filter {
      (Files.status(of: $0)?.permissions ?? 0) & 0o006 != 0
    }.map { .fail("permissions", "\($0) is open to every user", remedy: "Run 'chmod o= \($0)'.") }
    let closed: [Finding] = (store + [folder, backups]).filter {
      Files.exists($0) && !Files.isWritable($0)
    }.map {
      .fail(
        "permissions", "\(Environment.userName) cannot write \($0)",
        remedy: "Run as Pacer's user, or correct its owner and mode.")
    }
    let faults: [Finding] = exposed + closed
    return faults.isEmpty ? [.ok("permissions", "only the owner and group have access")] : faults
  }

  func disk() throws -> [Finding] {
    let needed: Int = 2 * (Files.status(of: location.path)?.size ?? 0) + Self.scantBytes
    let elsewhere: Bool = Files.exists(backups) && Files.folder(of: backups) != folder
    return try (elsewhere ? [folder, backups] : [folder]).map { place in
      let free: Int = try Files.freeBytes(at: place)
      let detail: String = "\(free.asFileSize) free in \(place)"
      let remedy: String = "Make \(needed.asFileSize) free, enough for a backup and a restore."
      if free < Self.scantBytes { return .fail("disk", detail, remedy: remedy) }
      return free < needed ? .warn("disk", detail, remedy: remedy) : .ok("disk", detail)
    }
  }

  func log() -> Finding {
    let detail: String = "the write-ahead log takes \(location.walBytes.asFileSize)"
    guard location.walBytes > Self.largeLogBytes else { return .ok("wal", detail) }
    return .warn(
      "wal", detail,
      remedy: "End any long read transaction of the app's, then 'pacer run store-maintenance'.")
  }
}
