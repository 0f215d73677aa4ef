import PacerSystem

/// The texts of one kind of message in all its languages, as written in `KIND.message`.
/// docs/message-texts.md describes the format.
struct MessageFile: Sendable {
  private typealias Line = TemplateParser.Line

  struct Translation: Sendable {
    let language: Language
    let place: String
    let subject: Template
    let short: Template?
    let button: Template?
    let body: Template

    var templates: [Template] { [subject, short, button, body].compactMap { $0 } }
    var placeholders: [String] { templates.flatMap(\.placeholders) }

    /// Whether the body and the short form both have it, outside any choice.
    func alwaysShows(_ name: String) -> Bool {
      [body, short ?? body].allSatisfy { template in
        template.parts.contains {
          switch $0 {
          case .link(name), .value(name, _): true
          default: false
          }
        }
      }
    }
  }

  private enum Header: String, Choice {
    case subject, short, button

    static let noun: String = "header"
  }

  let translations: [Translation]
  /// The words of its comments, which name the values that its texts may use.
  let remarks: Set<String>
  private let english: Translation

  /// What the file does not give stays as `base` has it.
  init(text: String, path: String, over base: MessageFile? = nil, among languages: Languages) throws
  {
    var translations: [Translation] = []
    let all: [Line] = Self.lines(of: text)
    var rest: ArraySlice<Line> = all.filter { $0.text.first != "#" }.drop { $0.text.isEmpty }
    while let heading = rest.popFirst() {
      let place: String = "\(path):\(heading.number)"
      guard let name = Self.heading(heading.text) else {
        throw Failure.input("\(place): text comes before any language", remedy: "Start with [en].")
      }
      let language: Language = try locating(place) { try languages.named(Language(parsing: name)) }
      guard !translations.contains(where: { $0.language == language }) else {
        throw Failure.input("\(place): [\(language.rawValue)] appears twice", remedy: "Keep one.")
      }
      let section: ArraySlice<Line> = rest.prefix { Self.heading($0.text) == nil }
      rest = rest.dropFirst(section.count)
      translations.append(
        try Self.translation(
          language, from: section, over: base?.own(language), path: path, place: place))
    }
    let given: [Language] = translations.map(\.language)
    self.translations =
      (base?.translations.filter { !given.contains($0.language) } ?? []) + translations
    guard let english = self.translations.first(where: { $0.language == .en }), !given.isEmpty
    else {
      throw Failure.input(
        "\(path):1: there is no [en] section", remedy: "Add one; other languages fall back to it.")
    }
    self.english = english
    let words: [Substring] = all.filter { $0.text.first == "#" }.flatMap {
      $0.text.split { !$0.isLetter && $0 != "_" }
    }
    remarks = base?.remarks ?? Set(words.map(String.init))
  }

  subscript(language: Language) -> Translation { own(language) ?? english }

  /// Nil if it would fall back on English.
  func own(_ language: Language) -> Translation? {
    language.fallbacks.filter { $0 != .en || language.isEnglish }.lazy
      .compactMap { wanted in translations.first { $0.language == wanted } }.first
  }

  private static func lines(of text: String) -> [Line] {
    text.drop { $0 == "\u{FEFF}" }
      .split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r\n" || $0 == "\r" }
      .enumerated().map { index, line in
        let trailingSpaces: Int = line.reversed().prefix(while: \.isWhitespace).count
        return (String(line.dropLast(trailingSpaces)), index + 1)
      }
  }

  private static func heading(_ line: String) -> String? {
    let text: String = line.withoutInvisibleMarks.trimmed
    guard text.first == "[", text.last == "]" else { return nil }
    let name: String = text.dropFirst().dropLast().trimmed
    return name.contains(" ") ? nil : name
  }

  private static func translation(
    _ language: Language, from section: ArraySlice<Line>, over base: Translation?, path: String,
    place: String
  ) throws -> Translation {
    var rest: ArraySlice<Line> = section.drop { $0.text.isEmpty }
    var headers: [Header: Template] = [:]
    let opening: String? = rest.first?.text.cut(at: ":")?.before
    let isBodyAlone: Bool =
      base != nil && rest.count < section.count
      && opening.flatMap { nearestName(to: $0, among: Header.allCases.map(\.rawValue)) } == nil
    while !isBodyAlone, let line = rest.popFirst(), !line.text.isEmpty {
      let (header, value): (Header, String) = try locating("\(path):\(line.number)") {
        guard let (name, value) = line.text.cut(at: ":") else {
          throw Failure.input(
            "expected Subject:, Short: or Button:", remedy: "Leave a blank line before the body.")
        }
        let header = try Header(parsing: name)
        guard headers[header] == nil else { throw Failure.input("\(name.quoted) appears twice") }
        return (header, value.trimmed)
      }
      headers[header] = try TemplateParser.parse([(value, line.number)], path: path)
    }
    rest = rest.drop { $0.text.isEmpty }
    while rest.last?.text.isEmpty == true { rest.removeLast() }
    let own: Template? = rest.isEmpty ? nil : try TemplateParser.parse(Array(rest), path: path)
    // A whole text stands alone, so that it is never sent with the short form of another.
    let kept: Translation? = own != nil && headers[.subject] != nil ? nil : base
    guard let subject = headers[.subject] ?? kept?.subject, let body = own ?? kept?.body else {
      throw Failure.input(
        "\(place): [\(language.rawValue)] has no \(rest.isEmpty ? "body" : "subject")",
        remedy: "Write a Subject: line, a blank line, then the body.")
    }
    return Translation(
      language: language, place: place, subject: subject, short: headers[.short] ?? kept?.short,
      button: headers[.button] ?? kept?.button, body: body)
  }
}
