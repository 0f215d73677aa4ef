/// The keys under one heading. An empty value counts as unset, and every failure is led by the
/// place and the key.
package struct SettingsSection {
  package let name: String
  let settings: Settings

  package func optional<Value: Parsable>(
    _ key: String, check: (Value) throws -> Value = { $0 }
  ) throws -> Value? {
    guard let entry = try single(key) else { return nil }
    return try parse(entry, key: key, check: check)
  }

  package func value<Value: Parsable & Sendable>(
    _ key: String, default fallback: Value, check: (Value) throws -> Value = { $0 }
  ) throws -> Value {
    try single(key, limits: (fallback, nil)).flatMap { try parse($0, key: key, check: check) }
      ?? fallback
  }

  package func value<Value: Parsable & Comparable & Sendable>(
    _ key: String, default fallback: Value, in range: ClosedRange<Value>
  ) throws -> Value {
    try single(key, limits: (fallback, [range.lowerBound, range.upperBound])).flatMap {
      try parse($0, key: key) { (value: Value) in try value.within(range) }
    } ?? fallback
  }

  package func required<Value: Parsable>(_ key: String) throws -> Value {
    if let value: Value = try optional(key) { return value }
    throw Failure.input("\(key): no value is given", remedy: "Add \(key)= under [\(name)].")
      .at(place(of: key))
  }

  /// One value for each line that has the key.
  package func all<Value: Parsable>(_ key: String) throws -> [Value] {
    try entries(key).compactMap { try parse($0, key: key) { (value: Value) in value } }
  }

  /// Values separated by commas or spaces, on one line or several.
  package func list<Value: Parsable>(_ key: String) throws -> [Value] {
    try entries(key).flatMap { entry in
      try locating("\(entry.place): \(key)") {
        try entry.value.withoutComment.unquoted.split { $0 == "," || $0.isWhitespace }
          .map { try Value(parsing: String($0).unquoted) }
      }
    }
  }

  package func has(_ key: String) -> Bool { !entries(key).isEmpty }

  /// Whether the file or the environment sets any of its keys.
  package var isGiven: Bool { settings.has(section: name) }

  /// The text with its quotes and `#` signs, for commands and SQL.
  package func verbatim(_ key: String) throws -> String? { try single(key)?.value }

  /// From `Key=`, the file named by `KeyFile=`, or the systemd credential `section-key`.
  package func secret(_ key: String) throws -> Secret? {
    let secret: Secret? = try findSecret(key)
    if let secret { settings.secrets.append(secret) }
    return secret
  }

  private func findSecret(_ key: String) throws -> Secret? {
    let fileKey: String = key + "File"
    var (inline, file): (INIEntry?, INIEntry?) = (try single(key), try single(fileKey))
    if isOverridden(key), !isOverridden(fileKey) { file = nil }
    if isOverridden(fileKey), !isOverridden(key) { inline = nil }
    if let inline, let file {
      throw Failure.input(
        "\(fileKey): \(key) is also set, at \(inline.place)", remedy: "Keep one of them."
      ).at(file.place)
    }
    if let inline { return Secret(inline.value.unquoted) }
    if let file {
      if let credential = try credential(namedIn: file) { return credential }
      let stored: SecretFile? = try optional(fileKey)
      return stored?.secret
    }
    // As with variables, `email-api-key` and `email-apikey` are one name.
    // In some containers systemd cannot mount the folder, and leaves a closed one in its place.
    guard let folder = settings.credentialsFolder, Files.exists(folder + "/."),
      let found = try Files.names(in: folder).first(where: { $0.folded == (name + key).folded })
    else { return nil }
    let path: String = "\(folder)/\(found)"
    return try locating("[\(name)]: \(key)") { try SecretFile(parsing: path).secret }
  }

  /// `%d/NAME` is a file in the folder of the service's credentials, as in a systemd unit.
  private func credential(namedIn entry: INIEntry) throws -> Secret? {
    let path: String = entry.value.withoutComment.unquoted
    guard path.hasPrefix("%d/") else { return nil }
    let (name, place): (Substring, String) = (path.dropFirst(3), "\(entry.place): \(entry.key)")
    guard let folder = settings.credentialsFolder else {
      settings.withheld.append(
        .input(
          "only the service has the credential \(name.quoted)",
          remedy: "Start the service, which needs a LoadCredential= line for it."
        ).at(place))
      return .withheld
    }
    guard Files.exists("\(folder)/\(name)") else {
      throw Failure.input(
        "the service was started without the credential \(name.quoted)",
        remedy: "Give it a LoadCredential= line and its file, and restart it."
      ).at(place)
    }
    return try locating(place) { try SecretFile(parsing: "\(folder)/\(name)").secret }
  }

  /// As `secret`, for a key that may be on several lines.
  func secrets(_ key: String) throws -> [Secret] {
    let inline: [INIEntry] = entries(key)
    return inline.count > 1
      ? inline.map { Secret($0.value.unquoted) } : [try secret(key)].compactMap { $0 }
  }

  /// Where the key is set. For an unset key, its section's first entry, or failing that the file.
  package func place(of key: String) -> String {
    entries(key).first?.place ?? settings.place(ofSection: name) ?? "[\(name)]"
  }

  private func isOverridden(_ key: String) -> Bool {
    !settings.lookUp(key, in: name).variables.isEmpty
  }

  private func entries(_ key: String, limits: KnownSetting.Limits? = nil) -> [INIEntry] {
    let (variables, file): ([INIEntry], [INIEntry]) = settings.lookUp(key, in: name, limits: limits)
    return variables.isEmpty ? file : variables
  }

  private func single(_ key: String, limits: KnownSetting.Limits? = nil) throws -> INIEntry? {
    let found: [INIEntry] = entries(key, limits: limits)
    guard let first = found.first else { return nil }
    if let rival = found.dropFirst().first(where: { $0.value.unquoted != first.value.unquoted }) {
      throw Failure.input(
        "\(key): a different value is given at \(first.place)",
        remedy: "Keep one of them."
      ).at(rival.place)
    }
    return first
  }

  /// A `#` may be part of a value, so it starts a comment only if the whole value fails to parse. A
  /// `#` that stands alone always starts one, since a path or a name would never fail to parse.
  private func parse<Value: Parsable>(
    _ entry: INIEntry, key: String, check: (Value) throws -> Value
  ) throws -> Value? {
    try locating("\(entry.place): \(key)") {
      do {
        return try entry.value.withoutRemark.unquoted.nonEmpty.map { try check(Value(parsing: $0)) }
      } catch  where entry.value.withoutComment != entry.value {
        return try entry.value.withoutComment.unquoted.nonEmpty.map {
          try check(Value(parsing: $0))
        }
      }
    }
  }
}

private struct SecretFile: Parsable {
  let secret: Secret

  /// No name that an admin gives a file is likely to be longer, and no key shorter.
  private static let longestPlainName: Int = 24

  init(parsing path: String) throws {
    guard path.contains("/") || path.count <= Self.longestPlainName || Files.exists(path) else {
      throw Failure.input(
        "there is no such file, and the value is not shown in case it is the secret itself",
        remedy: "Give the path of a file that holds the secret.")
    }
    guard let text = try Files.readText(path).trimmed.nonEmpty else {
      throw Failure.input("\(path) is empty", remedy: "Put the secret in it.")
    }
    secret = Secret(text)
  }
}

extension String {
  private static let quotes: [(open: Character, close: Character)] = [
    ("\"", "\""), ("'", "'"), ("“", "”"), ("‘", "’"),
  ]
  /// What a pair of quotes around the whole value holds; a comment may follow them.
  var unquoted: String {
    guard let closer = Self.quotes.first(where: { $0.open == first })?.close,
      let (inner, rest) = dropFirst().cut(at: closer)
    else { return self }
    let isRestComment: Bool = rest.first?.isWhitespace == true && rest.withoutComment.isEmpty
    return rest.isEmpty || isRestComment ? inner : self
  }

  /// Up to a `#` with space on both sides, unless the whole value is quoted.
  fileprivate var withoutRemark: String {
    guard utf8.contains(UInt8(ascii: "#")), unquoted == self else { return self }
    let mark: Substring? = split(whereSeparator: \.isWhitespace).first { $0 == "#" }
    return mark.map { self[..<$0.startIndex].trimmed } ?? self
  }

  fileprivate var withoutComment: String {
    let start: Index? = indices.first {
      "#;".contains(self[$0]) && ($0 == startIndex || self[index(before: $0)].isWhitespace)
    }
    return start.map { self[..<$0].trimmed } ?? self
  }
}
