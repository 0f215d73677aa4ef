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
  }

  private enum Header: String, Choice {
    case subject, short, button

    static let noun: String = "header"
  }

  let translations: [Translation]
  private let english: Translation

  init(text: String, path: String) throws {
    var translations: [Translation] = []
    var rest: ArraySlice<Line> = Self.lines(of: text).drop { $0.text.isEmpty }
    while let heading = rest.popFirst() {
      let place: String = "\(path):\(heading.number)"
      guard let name = Self.heading(heading.text) else {
        throw Failure.input("\(place): text comes before any language", remedy: "Start with [en].")
      }
      let language: Language = try locating(place) { try Language(parsing: name) }
      guard !translations.contains(where: { $0.language == language }) else {
        throw Failure.input("\(place): [\(language.rawValue)] appears twice", remedy: "Keep one.")
      }
      let section: ArraySlice<Line> = rest.prefix { Self.heading($0.text) == nil }
      rest = rest.dropFirst(section.count)
      translations.append(try Self.translation(language, from: section, path: path, place: place))
    }
    guard let english = translations.first(where: { $0.language == .en }) else {
      throw Failure.input(
        "\(path):1: there is no [en] section", remedy: "Add one; other languages fall back to it.")
    }
    self.translations = translations
    self.english = english
  }

  subscript(language: Language) -> Translation {
    translations.first { $0.language == language } ?? english
  }

  private static func lines(of text: String) -> [Line] {
    text.drop { $0 == "\u{FEFF}" }
      .split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r\n" || $0 == "\r" }
      .enumerated().filter { $0.element.first != "#" }
      .map { index, line in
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
    _ language: Language, from section: ArraySlice<Line>, path: String, place: String
  ) throws -> Translation {
    var rest: ArraySlice<Line> = section.drop { $0.text.isEmpty }
    var headers: [Header: Template] = [:]
    while let line = rest.popFirst(), !line.text.isEmpty {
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
    guard let subject = headers[.subject], !rest.isEmpty else {
      throw Failure.input(
        "\(place): [\(language.rawValue)] has no \(rest.isEmpty ? "body" : "subject")",
        remedy: "Write a Subject: line, a blank line, then the body.")
    }
    return Translation(
      language: language, place: place, subject: subject, short: headers[.short],
      button: headers[.button],
      body: try TemplateParser.parse(Array(rest), path: path))
  }
}
