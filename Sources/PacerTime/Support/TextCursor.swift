/// Reads ASCII notation from left to right.
struct TextCursor {
  private var rest: ArraySlice<UInt8>

  init(_ text: some StringProtocol) { rest = Array(text.utf8)[...] }

  var isAtEnd: Bool { rest.isEmpty }

  /// Passes one character if it is among `characters`.
  mutating func skip(_ characters: String) -> Bool {
    guard let next = rest.first, characters.utf8.contains(next) else { return false }
    rest.removeFirst()
    return true
  }

  mutating func skipSpaces() { while skip(" \t") {} }

  /// 1 after a plus, -1 after a minus, and nil if neither is next.
  mutating func sign() -> Int? { skip("+") ? 1 : skip("-") ? -1 : nil }

  /// A number of so many digits, at most 18. Further digits are left unread.
  mutating func number(digits: ClosedRange<Int>) -> Int? {
    let run: ArraySlice<UInt8> = rest.prefix(digits.upperBound).prefix(while: Self.isDigit)
    guard digits.contains(run.count) else { return nil }
    rest.removeFirst(run.count)
    return run.reduce(0) { $0 * 10 + Int($1 - UInt8(ascii: "0")) }
  }

  /// The digits after a decimal point, in billionths. Finer ones are dropped.
  mutating func billionths() -> Int? {
    let digits: String = text(while: Self.isDigit)
    return digits.isEmpty ? nil : Int((digits + "00000000").prefix(9))
  }

  mutating func letters() -> String {
    text { (UInt8(ascii: "a")...UInt8(ascii: "z")).contains($0 | 0x20) }
  }

  mutating func text(while belongs: (UInt8) -> Bool) -> String {
    let run: ArraySlice<UInt8> = rest.prefix(while: belongs)
    rest.removeFirst(run.count)
    return String(decoding: run, as: UTF8.self)
  }

  private static func isDigit(_ byte: UInt8) -> Bool {
    byte >= UInt8(ascii: "0") && byte <= UInt8(ascii: "9")
  }
}
