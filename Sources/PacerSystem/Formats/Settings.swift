/// Typed reading of INI entries. It remembers what was asked for, so the code that reads a setting
/// is also the list of known settings.
package final class Settings {
  private let entries: [INIEntry]
  /// The name of each of the entries.
  private let names: [FoldedName]
  private var variables: [Variable] = []
  private var variablePrefix: String = ""
  private var knownSections: [String] = []
  /// The positions of the entries that have been asked for.
  private var read: Set<Int> = []
  /// What was asked for, with repeats.
  private var asked: [(name: FoldedName, setting: KnownSetting)] = []
  private(set) var credentialsFolder: String? = Environment["CREDENTIALS_DIRECTORY"]
  /// Every secret that has been read.
  package internal(set) var secrets: [Secret] = []
  /// One for each secret that is a credential of the service's, if this process is not the service.
  package internal(set) var withheld: [Failure] = []

  private struct FoldedName: Hashable {
    let section: String
    let key: String
  }

  private struct Variable {
    let name: String
    let setting: String
    let value: String
  }

  package init(_ entries: [INIEntry]) {
    self.entries = entries
    names = entries.map { FoldedName(section: $0.section.folded, key: $0.key.folded) }
  }

  package func section(_ name: String) -> SettingsSection {
    if !knownSections.contains(name) { knownSections.append(name) }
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
    for (name, value) in variables.filter({ $0.key.hasPrefix(variablePrefix) }).sorted(by: <) {
      let setting: String = name.dropFirst(variablePrefix.count).folded
      self.variables.append(Variable(name: name, setting: setting, value: value.trimmed))
    }
  }

  /// Call after all reads: whatever nobody asked for is a mistake in the file.
  package func refuseUnread() throws {
    for index in entries.indices where !read.contains(index) {
      let (entry, name): (INIEntry, FoldedName) = (entries[index], names[index])
      guard knownSections.contains(where: { $0.folded == name.section }) else {
        throw Failure.unknown("section", entry.section, among: knownSections).at(entry.place)
      }
      let keys: [String] = known.filter { $0.name.section == name.section }.map(\.setting.key)
      let homes: [String] = known.filter { $0.name.key == name.key }.map(\.setting.section)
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
    let unread: [Variable] = variables.filter { variable in
      !others.contains(variable.name)
        && !asked.contains { $0.name.section + $0.name.key == variable.setting }
    }
    guard !unread.isEmpty else { return [] }
    let choices: [String] = knownSettings.map { Self.variableName(for: "\($0.section)_\($0.key)") }
    return unread.map { variable in
      (variable.name, nearestName(to: variable.setting, among: choices).map { variablePrefix + $0 })
    }
  }

  /// The entries that set a key: the environment's, and the file's.
  func lookUp(_ key: String, in section: String, limits: KnownSetting.Limits? = nil) -> (
    variables: [INIEntry], file: [INIEntry]
  ) {
    let name = FoldedName(section: section.folded, key: key.folded)
    asked.append((name, KnownSetting(section: section, key: key, limits: limits)))
    let positions: [Int] = names.indices.filter { names[$0] == name }
    read.formUnion(positions)
    let overrides: [INIEntry] = variables.filter { $0.setting == name.section + name.key }
      .map { INIEntry(section: section, key: key, value: $0.value, place: $0.name) }
    let written: [INIEntry] = positions.map { entries[$0] }
    let isSet: (INIEntry) -> Bool = { !$0.value.unquoted.isEmpty }
    return (overrides.filter(isSet), written.filter(isSet))
  }

  func has(section: String) -> Bool {
    let name: String = section.folded
    return names.contains { $0.section == name }
      || variables.contains { $0.setting.hasPrefix(name) && !$0.value.isEmpty }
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
    known.map(\.setting)
  }

  private var known: [(name: FoldedName, setting: KnownSetting)] {
    var seen: Set<FoldedName> = []
    return asked.filter { seen.insert($0.name).inserted }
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
