import PacerSystem

/// Reads the placeholders that docs/message-texts.md describes.
struct TemplateParser {
  typealias Line = (text: String, number: Int)

  private static let maximumDepth: Int = 8
  private static let mostPlaceholders: Int = 500
  private static let escapable: String.UnicodeScalarView = #"{}#[\"#.unicodeScalars

  /// Scalars, since an Arabic vowel mark would join the brace before it in one `Character`.
  private var rest: ArraySlice<(scalar: Unicode.Scalar, line: Int)>
  private var line: Int = 0
  private var placeholderCount: Int = 0

  static func parse(_ lines: [Line], path: String) throws -> Template {
    var parser = TemplateParser(lines)
    do {
      return try parser.whole()
    } catch let failure as Failure {
      throw failure.at("\(path):\(parser.line)")
    }
  }

  static func parse(line: String) throws -> Template {
    guard line.utf8.contains(where: #"{}\"#.utf8.contains) else {
      return Template(parts: [.text(line)])
    }
    var parser = TemplateParser([(line, 1)])
    return try parser.whole()
  }

  private init(_ lines: [Line]) {
    rest = lines.flatMap { line in (line.text + "\n").unicodeScalars.map { ($0, line.number) } }
      .dropLast()
  }

  private mutating func whole() throws -> Template {
    let template: Template = try template(counting: nil, depth: 0)
    guard next() == nil else {
      throw Failure.input("this } closes nothing", remedy: #"Write \} for a plain brace."#)
    }
    return template
  }

  /// Reads up to the end or a closing brace. `counting` is the value that `#` stands for.
  private mutating func template(counting: String?, depth: Int) throws -> Template {
    guard depth <= Self.maximumDepth else {
      throw Failure.input("placeholders are nested more than \(Self.maximumDepth) deep")
    }
    var parts: [Template.Part] = []
    var text: String = ""
    while rest.first?.scalar != "}", let scalar = next() {
      if scalar == "{" {
        try countPlaceholder()
        parts += [.text(text), try placeholder(counting: counting, depth: depth)]
        text = ""
      } else if scalar == "#", let counting {
        try countPlaceholder()
        parts += [.text(text), .value(counting, nil)]
        text = ""
      } else {
        let isEscape: Bool =
          scalar == "\\" && rest.first.map { Self.escapable.contains($0.scalar) } == true
        text.unicodeScalars.append(isEscape ? next() ?? scalar : scalar)
      }
    }
    return Template(parts: parts + [.text(text)])
  }

  /// Placeholders are limited because each costs a search of the values, and may insert a long one.
  private mutating func countPlaceholder() throws {
    placeholderCount += 1
    guard placeholderCount <= Self.mostPlaceholders else {
      throw Failure.input(
        "the text has more than \(Self.mostPlaceholders) placeholders", remedy: "Shorten it.")
    }
  }

  private mutating func placeholder(counting: String?, depth: Int) throws -> Template.Part {
    let opening: Int = line
    let name: String = word()
    var part: Template.Part = name == Template.linkName ? .link(name) : .value(name, nil)
    if take(":") {
      let format: String = word()
      part =
        format == Template.linkName ? .link(name) : .value(name, try TimeFormat(parsing: format))
    } else if take(",") {
      switch word() {
      case "plural": part = .plural(name, cases: try cases(true, counting: name, depth: depth))
      case "select": part = .select(name, cases: try cases(false, counting: counting, depth: depth))
      case let other: throw Failure.unknown("choice", other, among: ["plural", "select"])
      }
    }
    guard !name.isEmpty, take("}") else {
      line = opening
      throw Failure.input(
        "this { starts no complete placeholder", remedy: #"Write {name}, or \{ for a plain brace."#)
    }
    return part
  }

  private mutating func cases(_ isPlural: Bool, counting: String?, depth: Int) throws
    -> [String: Template]
  {
    var cases: [String: Template] = [:]
    _ = take(",")
    while var label = word().nonEmpty {
      if isPlural {
        label =
          label.first == "="
          ? "=\(try Int(parsing: String(label.dropFirst())))"
          : try PluralForm(parsing: label).rawValue
      }
      guard cases[label] == nil else { throw Failure.input("\(label.quoted) appears twice") }
      let unbraced: Failure = .input("the text for \(label.quoted) needs braces around it")
      guard take("{") else { throw unbraced }
      cases[label] = try template(counting: counting, depth: depth + 1)
      guard take("}") else { throw unbraced }
    }
    guard cases[Template.fallbackLabel] != nil else {
      throw Failure.input("this choice has no 'other' case", remedy: "Add other {…} to it.")
    }
    return cases
  }

  private mutating func word() -> String {
    skipSpace()
    var word: String = ""
    while let scalar = rest.first?.scalar, scalar.isASCII,
      scalar.properties.isAlphabetic || "0123456789_-.=".unicodeScalars.contains(scalar)
    {
      word.unicodeScalars.append(next() ?? scalar)
    }
    return word
  }

  private mutating func take(_ expected: Unicode.Scalar) -> Bool {
    skipSpace()
    return rest.first?.scalar == expected && next() != nil
  }

  private mutating func skipSpace() { rest = rest.drop { $0.scalar.properties.isWhitespace } }

  private mutating func next() -> Unicode.Scalar? {
    guard let first = rest.popFirst() else { return nil }
    line = first.line
    return first.scalar
  }
}
