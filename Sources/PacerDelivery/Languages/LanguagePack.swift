import PacerEngine
import PacerSystem
import PacerTime

/// All that one language's files say, over those of the languages that it falls back on.
package struct LanguagePack: Sendable {
  package enum Direction: String, Choice {
    case ltr, rtl

    package static let noun: String = "direction"
  }

  private enum Section: String, Choice {
    case language = "Language"
    case plural = "Plural"
    case phrases = "Phrases"
    case terms = "Terms"

    static let noun: String = "section"
  }

  private enum Key: String, Choice {
    case names = "Names"
    case direction = "Direction"
    case months = "Months"
    case digits = "Digits"
    case date = "Date"
    case time = "Time"
    case dateTime = "DateTime"
    case zone = "Zone"

    static let noun: String = "key"

    var placeholders: [String] {
      switch self {
      case .date: ["day", "month", "month_number", "year"]
      case .time: ["hour", "minute", "hour12", "half"]
      case .dateTime: ["date", "time", "zone"]
      case .zone: ["city"]
      case .names, .direction, .months, .digits: []
      }
    }
  }

  package let language: Language
  package private(set) var direction: Direction = .ltr
  /// Loosely folded.
  private(set) var names: [String] = []
  private(set) var months: [String] = []
  private(set) var phrases: [String: Template] = [:]
  /// By the English, folded.
  private(set) var terms: [String: String] = [:]
  private var plurals: [(form: PluralForm, rule: PluralRule)] = []
  private var digits: [Character]?
  private var patterns: [Key: Template] = [:]

  init(_ language: Language, files: [Languages.File]) throws {
    self.language = language
    for (path, text) in files {
      let file = try INIFile(text: text, path: path, withAnyKeys: true)
      if file.sections.contains(where: { $0.name.folded == "plural" }) { plurals = [] }
      for entry in file.entries {
        try locating(entry.place) { try read(entry) }
      }
    }
  }

  /// Nil if there is no such phrase.
  package func phrase(_ key: String, _ values: JSON = [:]) throws -> String? {
    try phrases[key]?.filled(in: Template.Context(values: values, pack: self, zone: .utc))
  }

  /// The name of an exercise, plan, dish or city.
  package func term(_ english: String) -> String {
    terms.isEmpty ? english : terms[english.folded] ?? english
  }

  /// The keys that it lacks, of those whose English has words.
  var unwordedKeys: [String] {
    ((months.isEmpty ? [Key.months] : []) + [.dateTime, .zone].filter { patterns[$0] == nil })
      .map(\.rawValue)
  }

  func pluralForm(of count: Int) -> PluralForm {
    plurals.first { $0.rule.holds(for: count.magnitude) }?.form ?? .other
  }

  func inOwnDigits(_ number: String) -> String {
    guard let digits else { return number }
    return String(number.map { $0.isASCII ? $0.wholeNumberValue.map { digits[$0] } ?? $0 : $0 })
  }

  func words(for date: CivilDate) throws -> String {
    try fill(
      .date,
      [
        "day": date.day, "month": months.dropFirst(date.month - 1).first,
        "month_number": date.month, "year": date.year,
      ])
  }

  func words(for instant: Instant, in zone: Zone, as format: TimeFormat) throws -> String {
    let local: CivilTime = zone.civilTime(at: instant)
    switch format {
    case .date: return try words(for: local.date)
    case .time:
      let hour: Int = local.time.hour
      return try fill(
        .time,
        [
          "hour": inOwnDigits(hour.padded(to: 2)),
          "minute": inOwnDigits(local.time.minute.padded(to: 2)), "hour12": (hour + 11) % 12 + 1,
          "half": hour < 12 ? "am" : "pm",
        ])
    case .datetime:
      return try fill(
        .dateTime,
        [
          "date": try words(for: local.date), "time": try words(for: instant, in: zone, as: .time),
          "zone": try words(for: zone, at: instant),
        ])
    }
  }

  /// `Riyadh time`, or `UTC+3` for a zone that is named after no city.
  private func words(for zone: Zone, at instant: Instant) throws -> String {
    let parts: [Substring] = zone.name.split(separator: "/")
    if parts.count > 1, parts.first != "Etc", let city = parts.last {
      return try fill(.zone, ["city": term(city.replacing("_", with: " ").trimmed)])
    }
    let minutes: Int = zone.offset(at: instant).wholeSeconds / 60
    let rest: String = minutes % 60 == 0 ? "" : ":" + abs(minutes % 60).padded(to: 2)
    return minutes == 0 ? "UTC" : "UTC\(minutes < 0 ? "-" : "+")\(abs(minutes / 60))\(rest)"
  }

  private func fill(_ key: Key, _ values: JSON) throws -> String {
    try patterns[key]?.filled(in: Template.Context(values: values, pack: self, zone: .utc)) ?? ""
  }

  private mutating func read(_ entry: INIEntry) throws {
    switch try Section(parsing: entry.section) {
    case .language: try set(Key(parsing: entry.key), to: entry.value)
    case .plural:
      let form = try PluralForm(parsing: entry.key)
      if form != .other { plurals.append((form, try PluralRule(parsing: entry.value))) }
    // An empty text is one that is yet to be translated.
    case .phrases where entry.value.isEmpty, .terms where entry.value.isEmpty: break
    case .phrases: phrases[entry.key.lowercased()] = try TemplateParser.parse(line: entry.value)
    case .terms: terms[entry.key.folded] = entry.value
    }
  }

  private mutating func set(_ key: Key, to text: String) throws {
    let items: [String] = text.split(whereSeparator: ",،".contains).compactMap(\.trimmed.nonEmpty)
    switch key {
    case .names: names = items.map(\.looselyFolded)
    case .direction: direction = try Direction(parsing: text)
    case .months:
      guard items.count == 12 else {
        throw Failure.input(
          "Months has \(items.count.counting("name"))", remedy: "Give 12, with commas between.")
      }
      months = items
    case .digits:
      let given: [Character] = text.withoutInvisibleMarks.filter { !" ,".contains($0) }
      guard given.map(\.wholeNumberValue) == Array(0...9) else {
        throw Failure.input(
          "Digits is not the digits from zero to nine", remedy: "Write it like 0123456789.")
      }
      digits = given
    case .date, .time, .dateTime, .zone:
      let pattern: Template = try TemplateParser.parse(line: text)
      // A pattern that formatted a time would call itself.
      for use in pattern.uses where use.isTime || !key.placeholders.contains(use.name) {
        throw Failure.input(
          "\(key.rawValue) cannot use {\(use.name)} in that way",
          remedy: "It has: \(key.placeholders.joined(separator: ", ")).")
      }
      guard !pattern.uses.isEmpty else {
        throw Failure.input(
          "\(key.rawValue) has no placeholder",
          remedy: "Write them in braces, as in {\(key.placeholders.first ?? "")}.")
      }
      patterns[key] = pattern
    }
  }
}

enum TimeFormat: String, Choice {
  case time, date, datetime

  static let noun: String = "format"
}
