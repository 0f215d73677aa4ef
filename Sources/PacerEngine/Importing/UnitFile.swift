import PacerSystem

/// A systemd unit with its drop-ins. It remembers what was read, so that the rest can be named.
struct UnitFile {
  let name: String
  private var entries: [INIEntry] = []

  /// What has no bearing on a run, or no other effect than Pacer's own way has.
  private static let idle: Set<String> = [
    "Description", "Documentation", "After", "Before", "DefaultDependencies", "AccuracySec",
    "FixedRandomDelay", "RemainAfterElapse", "SyslogIdentifier", "PrivateTmp", "NoNewPrivileges",
    "StandardOutput=journal", "StandardError=journal", "Wants=network-online.target",
  ]

  init(_ name: String, finding find: (String) throws -> [(path: String, text: String)]) throws {
    self.name = name
    let template: String? = name.cut(at: "@").map { $0 + "@" + $1.drop { $0 != "." } }
    var files: [(path: String, text: String)] = try find(name)
    if files.isEmpty, let template { files = try find(template) }
    guard !files.isEmpty else {
      throw Failure.input(
        "there is no \(name.printable) for it", remedy: "Put it beside the timer.")
    }
    for (path, text) in files {
      // systemd passes over a comment even among continued lines.
      var isContinued: Bool = false
      let lines: [Substring] = text.split(separator: "\n", omittingEmptySubsequences: false).map {
        if "#;".contains($0.trimmed.first ?? " ") { return isContinued ? "\\" : "" }
        isContinued = $0.hasSuffix("\\")
        return $0
      }
      entries += try INIFile(text: lines.joined(separator: "\n"), path: path).entries
    }
  }

  var description: String? { entries.last { $0.key == "Description" }?.value }

  /// Each line of the key since the last empty one, with its specifiers filled in.
  mutating func take(all key: String) throws -> [String] {
    let values: [String] = entries.filter { $0.key == key }.map(\.value)
    entries.removeAll { $0.key == key }
    return try values.reversed().prefix { !$0.isEmpty }.reversed().map(fill)
  }

  mutating func take(_ key: String) throws -> String? { try take(all: key).last }

  /// The keys that nobody has taken.
  var leftovers: [String] {
    let keys: [String] = entries.filter {
      $0.section != "Install" && Self.idle.isDisjoint(with: [$0.key, "\($0.key)=\($0.value)"])
    }.map { $0.key + "=" }
    return Set(keys).sorted()
  }

  private func fill(_ value: String) throws -> String {
    let stem = String(name[..<(name.lastIndex(of: ".") ?? name.endIndex)])
    let (prefix, instance): (String, String) = stem.cut(at: "@") ?? (stem, "")
    let known: [Character: String] = ["%": "%", "n": name, "N": stem, "p": prefix, "i": instance]
    var (filled, rest): (String, Substring) = ("", value[...])
    while let character = rest.popFirst() {
      guard character == "%", let letter = rest.first, letter == "%" || letter.isLetter else {
        filled.append(character)
        continue
      }
      guard let text = known[rest.removeFirst()] else {
        throw Failure.input("it uses %\(letter), which only systemd can fill in. Write it out.")
      }
      filled += text
    }
    return filled
  }
}
