import Glibc
import PacerSystem

/// Finds the zones in one folder and remembers them.
///
/// Typed text only selects among the names listed in the folder and never becomes a path.
struct ZoneCatalog {
  private static let longestName: Int = 100
  private static let largestFile: Int = 1 << 20
  static let deepestFolder: Int = 3
  private static let mostSpellingsKept: Int = 4096

  private let folder: String
  private var namesByKey: [String: String] = [:]
  private var zones: [String: Zone] = [:]
  /// Refusals are kept too, because finding a suggestion is slow and an import repeats its slips.
  private var otherSpellings: [String: Result<String, Failure>] = [:]
  private var knownFiles: [(name: String, status: Files.Status)] = []
  private var countries: [String: String]?
  private var knownEdition: ZoneEdition?

  init(folder: String) { self.folder = folder }

  var version: String? {
    for (file, lead) in [("tzdata.zi", "# version "), ("+VERSION", "")] {
      guard let start = try? Descriptor(reading: "\(folder)/\(file)").read(upTo: 64) else {
        continue
      }
      let line = String(utf8: start.prefix { $0 != UInt8(ascii: "\n") })
      if line.hasPrefix(lead), let version = line.dropFirst(lead.count).trimmed.nonEmpty {
        return version.printable
      }
    }
    return nil
  }

  mutating func zone(named text: String) throws -> Zone {
    if let zone = zones[text] { return zone }
    let name: String = try properName(for: text)
    if name == Zone.utc.name { return .utc }
    if let zone = zones[name] { return zone }
    let path: String = "\(folder)/\(name)"
    let bytes: [UInt8] = try Files.read(path, limit: Self.largestFile)
    let zone = Zone(
      name: name, rules: try locating(path) { try TZifReader.rules(from: bytes) })
    zones[name] = zone
    return zone
  }

  mutating func country(ofZone name: String) throws -> String? {
    if let countries { return countries[name] }
    let path: String = "\(folder)/zone.tab"
    var found: [String: String] = [:]
    for line in try (Files.exists(path) ? Files.readText(path) : "").split(separator: "\n") {
      let cells: [Substring] = line.split(separator: "\t")
      if cells.count > 2, cells[0].count == 2 { found[String(cells[2])] = String(cells[0]) }
    }
    countries = found
    return found[name]
  }

  /// As it was when first asked for.
  mutating func edition() throws -> ZoneEdition {
    let edition: ZoneEdition =
      try knownEdition ?? ZoneEdition(version: version, files: files())
    knownEdition = edition
    return edition
  }

  mutating func allNames() throws -> [String] {
    try listOnce()
    return namesByKey.values.sorted()
  }

  private mutating func properName(for text: String) throws -> String {
    if let known = otherSpellings[text] { return try known.get() }
    guard text.utf8.count <= Self.longestName else { throw Self.unknown(text, among: []) }
    let key: String = Self.key(text)
    guard key != "utc" else { return Zone.utc.name }
    try listOnce()
    let answer: Result<String, Failure> =
      try namesByKey[key].map { .success($0) } ?? .failure(Self.unknown(text, among: allNames()))
    if otherSpellings.count >= Self.mostSpellingsKept { otherSpellings.removeAll() }
    otherSpellings[text] = answer
    return try answer.get()
  }

  private mutating func listOnce() throws {
    guard namesByKey.isEmpty else { return }
    let names: [String] = try files().map(\.name)
    guard !names.isEmpty else {
      throw Failure.work("\(folder) holds no time zones", remedy: ZoneDatabase.repair)
    }
    for name in names { namesByKey[Self.key(name)] = name }
  }

  private mutating func files() throws -> [(name: String, status: Files.Status)] {
    if knownFiles.isEmpty, Files.exists(folder) { knownFiles = try files(under: "", depth: 1) }
    return knownFiles
  }

  /// Zone names start with a capital, unlike `localtime`, `right/` and the tables beside them.
  private func files(under prefix: String, depth: Int) throws -> [(
    name: String, status: Files.Status
  )] {
    let path: String = "\(folder)/\(prefix)"
    let opened = try Descriptor(path: path, flags: O_RDONLY | O_DIRECTORY)
    var found: [(name: String, status: Files.Status)] = []
    for entry in try Files.names(in: path) {
      guard entry.utf8.first?.isCapital == true, entry != "Factory", entry != "SECURITY",
        let status = Files.status(of: entry, in: opened)
      else { continue }
      if !status.isFolder {
        found.append((prefix + entry, status))
      } else if depth < Self.deepestFolder {
        found += try files(under: prefix + entry + "/", depth: depth + 1)
      }
    }
    return found
  }

  private static func key(_ name: String) -> String {
    name.lowercased().split(whereSeparator: \.isWhitespace).joined(separator: "_")
  }

  private static func unknown(_ text: String, among names: [String]) -> Failure {
    // The name nearest to GMT+2 is Etc/GMT+2, which lies two hours the other way.
    let isOffset: Bool = text.contains(where: \.isNumber)
    let suggestion: String? = isOffset ? nil : nearest(to: text, among: names)
    return .input(
      "unknown time zone \(text.quoted)",
      remedy: suggestion.map { "Did you mean '\($0)'?" }
        ?? "Use a region and a city, such as Africa/Cairo.")
  }

  private static func nearest(to text: String, among names: [String]) -> String? {
    let cities: [String] = names.map(Files.name)
    let city: String? = nearestName(to: Files.name(of: text), among: cities)
    return city.flatMap(cities.firstIndex).map { names[$0] } ?? nearestName(to: text, among: names)
  }
}
