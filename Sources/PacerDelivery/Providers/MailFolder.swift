import PacerSystem

/// The files that `FolderProvider` has written.
package struct MailFolder: Sendable {
  private let path: String

  private static let largestFile: Int = 64 << 20

  package init(_ path: String) { self.path = path }

  /// Removes each message whose id or recipient `isUnwanted`.
  package func remove(where isUnwanted: (String) -> Bool) throws {
    guard Files.exists(path) else { return }
    for name in try Files.names(in: path) {
      guard let (id, suffix) = name.cut(at: "."), suffix == "eml" || suffix == "json" else {
        continue
      }
      let file: String = "\(path)/\(name)"
      if try isUnwanted(id)
        || recipients(in: file, isMail: suffix == "eml").contains(where: isUnwanted)
      {
        try Files.remove(file)
      }
    }
  }

  private func recipients(in file: String, isMail: Bool) throws -> [String] {
    let content: [UInt8] = try Files.read(file, limit: Self.largestFile)
    // A file that is not JSON is not one of Pacer's.
    guard isMail else { return [(try? JSON(bytes: content))?["to"].string].compactMap { $0 } }
    let lines: [ArraySlice<UInt8>] = Array(
      content.split(separator: UInt8(ascii: "\n")).drop { !$0.starts(with: "To:".utf8) })
    let folded: ArraySlice<ArraySlice<UInt8>> = lines.dropFirst().prefix { $0.first == 0x20 }
    return (lines.prefix(1) + folded).joined()
      .split { " \r<>".utf8.contains($0) }.map { String(utf8: $0) }
  }
}
