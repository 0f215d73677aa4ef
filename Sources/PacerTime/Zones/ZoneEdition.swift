import PacerSystem

/// Tells one set of zone files from another, even where their release name is the same.
package struct ZoneEdition: RawRepresentable, Equatable, Sendable {
  package let rawValue: String

  package init(rawValue: String) { self.rawValue = rawValue }

  /// Goes by sizes and dates, so no zone file is read.
  init(version: String?, files: [(name: String, status: Files.Status)]) {
    var facts: [UInt8] = []
    for (name, status) in files {
      facts += name.utf8
      for number in [status.size, status.modifiedUnixSeconds, status.modifiedNanoseconds] {
        facts.append(UInt8(ascii: " "))
        facts += String(number).utf8
      }
      facts.append(UInt8(ascii: "\n"))
    }
    rawValue = "\(version ?? "unnamed")-\(Array(Digest.sha256(facts).prefix(8)).hex)"
  }
}
