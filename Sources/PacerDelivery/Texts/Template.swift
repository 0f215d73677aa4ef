import PacerEngine
import PacerSystem
import PacerTime

/// A text with placeholders. It is parsed once, so a value is never read as part of it.
struct Template: Sendable {
  enum Part: Sendable {
    case text(String)
    case value(String, TimeFormat?)
    case link(String)
    /// The case whose label is `=COUNT` or the count's plural form.
    case plural(String, cases: [String: Template])
    /// The case whose label is the value.
    case select(String, cases: [String: Template])
  }

  struct Context {
    let values: JSON
    let pack: LanguagePack
    let zone: Zone

    fileprivate func value(_ name: String) throws -> JSON {
      guard let field = values.fields.first(where: { $0.name == name }) else {
        throw Failure.work(
          "the message has no value for {\(name)}",
          remedy: "It has: \(values.fields.map(\.name).joined(separator: ", ")).")
      }
      return field.value
    }
  }

  static let fallbackLabel: String = "other"
  private static let emptyLabel: String = "none"
  /// The placeholder that is always a link, and the format that makes any other one.
  static let linkName: String = "link"

  let parts: [Part]

  var placeholders: [String] { uses.map(\.name) }

  /// Without its placeholders.
  var fixedText: String { parts.map { if case .text(let text) = $0 { text } else { "" } }.joined() }

  var uses: [Placeholder] {
    parts.flatMap { part -> [Placeholder] in
      switch part {
      case .text: []
      case .value(let name, let format): [Placeholder(name: name, isTime: format != nil)]
      case .link(let name): [Placeholder(name: name, isTime: false)]
      case .plural(let name, let cases), .select(let name, let cases):
        [Placeholder(name: name, isTime: false)] + cases.values.flatMap(\.uses)
      }
    }
  }

  /// A stand-in of the right type for each placeholder.
  func samples(at now: Instant) -> [JSON.Field] {
    parts.flatMap { part -> [JSON.Field] in
      switch part {
      case .text: []
      case .value(let name, let format):
        [JSON.Field(name, format == nil ? .string(Self.standIn(name)) : now.json)]
      case .link(let name): [JSON.Field(name, Self.standIn(name))]
      case .plural(let name, let cases):
        cases.values.flatMap { $0.samples(at: now) } + [JSON.Field(name, 3)]
      case .select(let name, let cases):
        // The first case that is named, and not the one for a missing value.
        [
          JSON.Field(
            name,
            cases.keys.filter { ![Self.fallbackLabel, Self.emptyLabel].contains($0) }.min()
              ?? Self.standIn(name))
        ] + cases.sorted { $0.key < $1.key }.flatMap { $0.value.samples(at: now) }
      }
    }
  }

  func filled(in context: Context) throws -> String { try passage(in: context).text }

  func passage(in context: Context) throws -> Passage {
    var output = Passage()
    try write(to: &output, in: context)
    return output
  }

  private static func standIn(_ name: String) -> String { "[\(name)]" }

  private func write(to output: inout Passage, in context: Context) throws {
    for part in parts {
      switch part {
      case .text(let text): output.append(text, from: .file)
      case .value(let name, let format):
        let words: String = try Self.words(for: name, as: format, in: context).withoutSteering
        if words.isEmpty { output.dropFinalSpace() }
        output.append(words, from: .value)
      case .link(let name):
        let link: String = try context.value(name).plainText
        if link.isEmpty { output.dropFinalSpace() }
        let isLink: Bool = link.looksLikeWebLink || link == Self.standIn(name)
        output.append(link, from: isLink ? .link : .value)
      case .plural(let name, let cases):
        let labels: [String] = try Self.pluralLabels(for: name, in: context)
        try Self.choose(labels, among: cases)?.write(to: &output, in: context)
      case .select(let name, let cases):
        let label: String = try context.value(name).plainText.nonEmpty ?? Self.emptyLabel
        try Self.choose([label], among: cases)?.write(to: &output, in: context)
      }
    }
  }

  private static func choose(_ labels: [String], among cases: [String: Template]) -> Template? {
    (labels + [fallbackLabel]).compactMap { cases[$0] }.first
  }

  private static func pluralLabels(for name: String, in context: Context) throws -> [String] {
    let text: String = try context.value(name).plainText
    guard let number = Double(text) else { throw Failure.work("{\(name)} is not a number") }
    return Int(exactly: number).map { ["=\($0)", context.pack.pluralForm(of: $0).rawValue] }
      ?? []
  }

  private static func words(for name: String, as format: TimeFormat?, in context: Context) throws
    -> String
  {
    let value: JSON = try context.value(name)
    let text: String = value.plainText
    // A code or an id is text, and must be typed as it stands.
    guard let format, !text.isEmpty else {
      return value.string == nil ? context.pack.inOwnDigits(text) : text
    }
    // The parser's own failure would quote the value, which may be a secret.
    guard let instant = try? Instant(parsing: text) else {
      throw Failure.work("{\(name)} is not a time")
    }
    // A date alone is the same day in every zone.
    guard text.contains(":") else { return try context.pack.words(for: Zone.utc.date(at: instant)) }
    return try context.pack.words(for: instant, in: context.zone, as: format)
  }
}
