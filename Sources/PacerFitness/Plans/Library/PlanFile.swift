import PacerSystem

/// A catalogue or a template, as lines of cells. They may be read as a command starts, so
/// this works on bytes, which is many times quicker than on characters.
struct PlanFile {
  struct Line {
    let number: Int
    fileprivate let bytes: ArraySlice<UInt8>

    /// What a line in square brackets holds.
    var heading: String? {
      guard bytes.first == UInt8(ascii: "["), bytes.last == UInt8(ascii: "]") else { return nil }
      return String(utf8: bytes.dropFirst().dropLast().trimmed)
    }

    /// The two sides of the first `=`.
    var assignment: (key: String, value: String)? {
      bytes.firstIndex(of: UInt8(ascii: "=")).map {
        (String(utf8: bytes[..<$0].trimmed), String(utf8: bytes[($0 + 1)...].trimmed))
      }
    }

    var cells: [String] { bytes.parts(between: "|") }
  }

  let path: String
  /// Without comments and blank lines.
  let lines: [Line]

  static let maximumSize: Int = 1 << 20

  init(path: String, text: String) throws {
    guard text.utf8.count <= Self.maximumSize else {
      throw Failure.input("\(path) is larger than 1 MiB", remedy: "Split it into several files.")
        .blaming(path)
    }
    let mark: [UInt8] = "\u{FEFF}".bytes
    let bytes: [UInt8] = text.bytes
    self.path = path
    lines = bytes.dropFirst(bytes.starts(with: mark) ? mark.count : 0)
      .split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)
      .enumerated()
      .map { Line(number: $0 + 1, bytes: $1.withoutComment.trimmed) }
      .filter { !$0.bytes.isEmpty }
  }

  func place(of line: Line) -> String { "\(path):\(line.number)" }

  /// Leads any failure with the line's place.
  func reading<Value>(_ line: Line, _ body: () throws -> Value) throws -> Value {
    do {
      return try body()
    } catch let failure as Failure {
      throw failure.at(place(of: line))
    }
  }

  /// Values separated by commas.
  static func list<Value: Parsable & Hashable>(_ text: String) throws -> Set<Value> {
    Set(try text.bytes[...].parts(between: ",").filter { !$0.isEmpty }.map(Value.init(parsing:)))
  }
}

extension ArraySlice<UInt8> {
  fileprivate var trimmed: ArraySlice<UInt8> {
    var rest: ArraySlice<UInt8> = drop { $0 <= UInt8(ascii: " ") }
    while let last = rest.last, last <= UInt8(ascii: " ") { rest.removeLast() }
    return rest
  }

  /// A `#` starts a comment at the start of a line, or with a space on both sides.
  fileprivate var withoutComment: ArraySlice<UInt8> {
    let text: ArraySlice<UInt8> = trimmed
    let start: Int? = text.indices.first { index in
      guard text[index] == UInt8(ascii: "#") else { return false }
      if index == text.startIndex { return true }
      let isAfterSpace: Bool = text[index - 1] <= UInt8(ascii: " ")
      let next: UInt8 = text[(index + 1)...].first ?? 0
      return isAfterSpace && next <= UInt8(ascii: " ")
    }
    return text[..<(start ?? text.endIndex)]
  }

  fileprivate func parts(between separator: Unicode.Scalar) -> [String] {
    split(separator: UInt8(ascii: separator), omittingEmptySubsequences: false)
      .map { String(utf8: $0.trimmed) }
  }
}
