/// The headers that an admin adds to requests, with `Header=Name: value`. Each may be a secret.
package struct OwnHeaders: Sendable {
  /// By lower-case name.
  private var values: [String: Secret] = [:]

  private static let reserved: [String] = [
    "content-type", "content-length", "transfer-encoding", "connection", "expect", "webhook-id",
    "webhook-timestamp", "webhook-signature",
  ]

  package init(_ section: SettingsSection) throws {
    let lines: [Substring] = try section.secrets("Header").filter { !$0.isWithheld }.flatMap {
      $0.revealed.split(separator: "\n")
    }
    try locating("\(section.place(of: "Header")): Header") {
      for line in lines where !line.trimmed.isEmpty { try add(line) }
    }
  }

  /// With these before the request's own.
  package func joining(_ others: [String: String]) -> [String: String] {
    values.mapValues(\.revealed).merging(others) { _, other in other }
  }

  /// What to redact from an answer: each value, without a scheme such as `Bearer`. One that is
  /// too short to be a secret would blot out ordinary words.
  package var credentials: [Secret] {
    values.values.compactMap { $0.revealed.split(separator: " ").last }
      .filter { $0.utf8.count >= 6 }.map { Secret(String($0)) }
  }

  /// Errors never quote the line.
  private mutating func add(_ line: Substring) throws {
    guard let (written, value) = line.cut(at: ":"), HTTPClient.isToken(written.trimmed),
      !value.trimmed.isEmpty, value.trimmed == value.trimmed.printable
    else {
      throw Failure.input(
        "that is not a name and a value", remedy: "Write it like Authorization: Bearer TOKEN.")
    }
    let name: String = written.trimmed.lowercased()
    guard !Self.reserved.contains(name) else {
      throw Failure.input("Pacer sets \(name) itself", remedy: "Remove the line.")
    }
    guard values.updateValue(Secret(value.trimmed), forKey: name) == nil else {
      throw Failure.input("\(name) is given twice", remedy: "Keep one of them.")
    }
  }
}
