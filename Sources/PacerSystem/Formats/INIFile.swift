package struct INIEntry: Sendable, Equatable {
  package let section: String
  package let key: String
  package let value: String
  /// `path:line`, or the name of an environment variable.
  package let place: String

  package init(section: String, key: String, value: String, place: String) {
    self.section = section
    self.key = key
    self.value = value
    self.place = place
  }
}

/// A file in the style of a systemd unit. Errors quote no line, since one may hold a password.
package struct INIFile: Sendable {
  package let path: String
  /// In file order, with repeated keys.
  package let entries: [INIEntry]
  package let sections: [(name: String, line: Int)]
  /// The places of continued lines that start with `#`, and may have been meant as comments.
  package let continuedRemarks: [String]

  private static let mostLines: Int = 5000

  /// `withAnyKeys` is for a file whose keys are prose.
  package init(
    text: String, path: String, withAnyKeys: Bool = false,
    skipping isSkipped: (String) -> Bool = { _ in false }
  ) throws {
    let lineEnds: Int = max(
      text.utf8.count { $0 == .lineFeed }, text.utf8.count { $0 == .carriageReturn })
    guard lineEnds <= Self.mostLines else {
      throw Failure.input(
        "\(path) has more than \(Self.mostLines.counting("line"))",
        remedy: "Check that it is the right file.")
    }
    var entries: [INIEntry] = []
    var sections: [(name: String, line: Int)] = []
    var remarks: [Int] = []
    for (content, line) in Self.statements(in: text, remarks: &remarks) {
      let place: String = "\(path):\(line)"
      if isSkipped(place) { continue }
      try locating(place) {
        if content.hasPrefix("[") { return sections.append((try Self.heading(content), line)) }
        let (key, value): (String, String) = try Self.assignment(content, withAnyKeys)
        guard let section = sections.last?.name else {
          throw Failure.input(
            "\(key.quoted) comes before any section",
            remedy: "Put its [Section] heading on a line above it.")
        }
        entries.append(INIEntry(section: section, key: key, value: value, place: place))
      }
    }
    self.path = path
    self.entries = entries
    self.sections = sections
    continuedRemarks = remarks.map { "\(path):\($0)" }
  }

  /// The lines that say something, with continued lines joined by a space.
  private static func statements(in text: String, remarks: inout [Int])
    -> [(content: String, line: Int)]
  {
    var statements: [(content: String, line: Int)] = []
    var isContinued: Bool = false
    let lines: [Substring] = text.drop { $0 == "\u{FEFF}" }.lines
    for (index, line) in lines.enumerated() {
      var content: String = line.trimmed
      // A continued line is never a comment: a command's or SQL's may well start with `;`.
      if isComment(content) && !isContinued { continue }
      if content.first == "#" { remarks.append(index + 1) }
      let continues: Bool = !content.utf8.reversed().prefix { $0 == UInt8(ascii: "\\") }.count
        .isMultiple(of: 2)
      if continues { content = content.dropLast().trimmed }
      if isContinued {
        statements[statements.count - 1].content += " " + content
      } else {
        statements.append((content, index + 1))
      }
      isContinued = continues
    }
    return statements.map { ($0.content.trimmed, $0.line) }.filter { !$0.content.isEmpty }
  }

  private static func isComment(_ text: String) -> Bool { text.first == "#" || text.first == ";" }

  private static func heading(_ content: String) throws -> String {
    guard let (name, rest) = content.dropFirst().cut(at: "]"), !name.folded.isEmpty,
      rest.isEmpty || isComment(rest.trimmed)
    else {
      throw Failure.input(
        "this is not a section heading", remedy: "Write [Name] on a line of its own.")
    }
    return name.trimmed
  }

  private static func assignment(_ content: String, _ isAnyKey: Bool) throws -> (
    key: String, value: String
  ) {
    guard let (key, value) = content.cut(at: "="), !key.folded.isEmpty,
      isAnyKey || key.utf8.allSatisfy({ $0.isCapital || $0.isLowercaseOrDigit })
        || key.trimmed.allSatisfy({ $0.isLetter || $0.isNumber || " _-.".contains($0) })
    else {
      throw Failure.input(
        "expected Key=value",
        remedy: "Start a comment with #, and end a line with \\ to continue it on the next.")
    }
    return (key.trimmed, value.trimmed)
  }
}

extension Substring {
  /// Ended by LF, CRLF or CR. Going by bytes is many times quicker than by characters.
  fileprivate var lines: [Substring] {
    let parts: [UTF8View] = utf8.split(separator: .lineFeed, omittingEmptySubsequences: false)
    return parts.flatMap { part in
      (part.last == .carriageReturn ? part.dropLast() : part).split(
        separator: .carriageReturn, omittingEmptySubsequences: false
      ).map(Substring.init)
    }
  }
}
