import Glibc
import PacerSystem

/// Tells one set of zone files from another, even where their release name is the same.
package struct ZoneEdition: RawRepresentable, Equatable, Sendable {
  package let rawValue: String

  package init(rawValue: String) { self.rawValue = rawValue }

  /// Goes by sizes and dates, which is cheap enough to do every few seconds.
  init(version: String?, files: [String], in folder: String) {
    var facts: [UInt8] = []
    for name in files {
      var info: stat = stat()
      // A file that has gone since it was listed counts as absent.
      guard stat("\(folder)/\(name)", &info) == 0 else { continue }
      facts += "\(name) \(info.st_size) \(info.st_mtim.tv_sec) \(info.st_mtim.tv_nsec)\n".utf8
    }
    rawValue = "\(version ?? "unnamed")-\(Array(Digest.sha256(facts).prefix(8)).hex)"
  }
}
