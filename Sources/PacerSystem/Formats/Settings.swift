/// Typed reading of INI entries. It remembers what was asked for, so the code that reads a setting
/// is also the list of known settings.
package final class Settings {
  private let entries: [INIEntry]
  /// By folded section name, then folded key.
  private var index: [String: [String: [INIEntry]]] = [:]
  private var variables: [Variable] = []
  private var variablePrefix: String = ""
  private var knownSections: [String] = []
  /// By folded section name.
  private var knownKeys: [String: [String]] = [:]
  /// Each setting's default and range, by section and key. They are kept as values, and turned into
  /// text only by `knownSettings`.
  var limits: [[String]: KnownSetting.Limits] = [:]
  private(set) var credentialsFolder: String? = Environment["CREDENTIALS_DIRECTORY"]

  private struct Variable {
    let name: String
    let setting: String
    let value: String
  }

  package init(_ entries: [INIEntry]) {
    self.entries = entries
    for entry in entries {
      index[entry.section.folded, default: [:]][entry.key.folded, default: []].append(entry)
    }
  }

  package func section(_ name: String) -> SettingsSection {
    if knownKeys[name.folded] == nil {
      knownKeys[name.folded] = []
      knownSections.append(name)
    }
    return SettingsSection(name: name, settings: self)
  }

  /// Sections such as `[Subscriber billing]` in file order, each named by what follows the prefix.
  package func sections(prefixed prefix: String) -> [(name: String, section: SettingsSection)] {
    if !knownSections.contains("\(prefix) NAME") { knownSections.append("\(prefix) NAME") }
    var seen: Set<String> = []
    return entries.compactMap { entry in
      let words: [Substring] = entry.section.split(maxSplits: 1, whereSeparator: \.isWhitespace)
      guard words.count == 2, words[0].folded == prefix.folded,
        seen.insert(entry.section.folded).inserted
      else { return nil }
      let name: String = words[1].trimmed.unquoted
      return (name, section("\(prefix) \(name)"))
    }
  }

  /// Lets `PREFIX_SECTION_KEY` replace whatever the file says for that key.
  package func addEnvironment(_ variables: [String: String], prefix: String) {
    variablePrefix = prefix.hasSuffix("_") ? prefix : prefix + "_"
    credentialsFolder = variables["CREDENTIALS_DIRECTORY"]?.nonEmpty ?? credentialsFolder
    for (name, value) in variables.sorted(by: <) where name.hasPrefix(variablePrefix) {
      let setting: String = name.dropFirst(variablePrefix.count).folded
      self.variables.append(Variable(name: name, setting: setting, value: value.trimmed))
    }
  }

  /// Call after all reads: whatever nobody asked for is a mistake in the file.
  package func refuseUnread() throws {
    for entry in entries {
      guard let keys = knownKeys[entry.section.folded] else {
        throw Failure.unknown("section", entry.section, among: knownSections).at(entry.place)
      }
      if keys.contains(where: { $0.folded == entry.key.folded }) { continue }
      let homes: [String] = knownKeyNames.filter { $0.key.folded == entry.key.folded }.map(
        \.section)
      guard homes.count == 1, nearestName(to: entry.key, among: keys) == nil else {
        throw Failure.unknown("[\(entry.section.printable)] key", entry.key, among: keys)
          .at(entry.place)
      }
      throw Failure.input(
        "\(entry.key.quoted) does not belong in [\(entry.section.printable)]",
        remedy: "Move it to [\(homes[0])]."
      ).at(entry.place)
    }
  }

  /// Other programs may share the prefix, so these deserve a warning at most.
  package func unreadVariables(except others: [String] = []) -> [(name: String, nearest: String?)] {
    let read = Set<String>(knownKeyNames.lazy.map { $0.section.folded + $0.key.folded })
    let unread: [Variable] = variables.filter {
      !read.contains($0.setting) && !others.contains($0.name)
    }
    guard !unread.isEmpty else { return [] }
    let known: [String] = knownKeyNames.map { Self.variableName(for: "\($0.section)_\($0.key)") }
    return unread.map { variable in
      (variable.name, nearestName(to: variable.setting, among: known).map { variablePrefix + $0 })
    }
  }

  /// The entries that set a key: the environment's, and the file's.
  func lookUp(_ key: String, in section: String) -> (variables: [INIEntry], file: [INIEntry]) {
    let (foldedSection, foldedKey): (String, String) = (section.folded, key.folded)
    if knownKeys[foldedSection]?.contains(key) != true {
      knownKeys[foldedSection, default: []].append(key)
    }
    let overrides: [INIEntry] = variables.filter { $0.setting == foldedSection + foldedKey }
      .map { INIEntry(section: section, key: key, value: $0.value, place: $0.name) }
    let written: [INIEntry] = index[foldedSection]?[foldedKey] ?? []
    let isSet: (INIEntry) -> Bool = { !$0.value.unquoted.isEmpty }
    return (overrides.filter(isSet), written.filter(isSet))
  }

  /// Where a section's first entry is, or failing that the file.
  func place(ofSection section: String) -> String? {
    if let entry = entries.first(where: { $0.section.folded == section.folded }) {
      return entry.place
    }
    guard let place = entries.first?.place, let colon = place.lastIndex(of: ":") else { return nil }
    return String(place[..<colon])
  }

  /// Every setting that was asked for, whether or not it is set.
  package var knownSettings: [KnownSetting] {
    knownKeyNames.map { KnownSetting(section: $0, key: $1, limits: limits[[$0, $1]]) }
  }

  private var knownKeyNames: [(section: String, key: String)] {
    knownSections.flatMap { section in knownKeys[section.folded, default: []].map { (section, $0) }
    }
  }

  /// `Email_PasswordFile` becomes `EMAIL_PASSWORD_FILE`.
  private static func variableName(for setting: String) -> String {
    var name: String = ""
    var previous: Character = "_"
    for character in setting {
      if character.isUppercase, previous.isLowercase { name += "_" }
      name += character.isLetter || character.isNumber ? character.uppercased() : "_"
      previous = character
    }
    return name
  }
}

package struct KnownSetting: JSONValue, Sendable {
  /// The default, and the least and the most that it may be.
  typealias Limits = (fallback: any Sendable, range: [any Sendable]?)

  let section: String
  let key: String
  let limits: Limits?

  package var json: JSON {
    func words(_ value: any Sendable) -> String {
      (value as? any JSONValue)?.json.plainText ?? "\(value)"
    }
    return [
      "section": section, "key": key, "default": limits.map { words($0.fallback) },
      "range": limits?.range?.map(words),
    ]
  }
}
