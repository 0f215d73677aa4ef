/// Reads ASCII notation from left to right.
struct TextCursor {
  private let bytes: [UInt8]
  private var position: Int = 0

  init(_ text: some StringProtocol) { bytes = Array(text.utf8) }

  var isAtEnd: Bool { position == bytes.count }

  /// Passes one character if it is among `characters`.
  mutating func skip(_ characters: String) -> Bool {
    guard !isAtEnd, characters.utf8.contains(bytes[position]) else { return false }
    position += 1
    return true
  }

  mutating func skipSpaces() { while skip(" \t") {} }

  /// 1 after a plus, -1 after a minus, and nil if neither is next.
  mutating func sign() -> Int? { skip("+") ? 1 : skip("-") ? -1 : nil }

  /// A number of so many digits, at most 18. Further digits are left unread.
  mutating func number(digits: ClosedRange<Int>) -> Int? {
    var (end, number): (Int, Int) = (position, 0)
    while end < bytes.count, end - position < digits.upperBound, Self.isDigit(bytes[end]) {
      number = number * 10 + Int(bytes[end] - UInt8(ascii: "0"))
      end += 1
    }
    guard digits.contains(end - position) else { return nil }
    position = end
    return number
  }

  /// The digits after a decimal point, in billionths. Finer ones are dropped.
  mutating func billionths() -> Int? {
    var (total, worth): (Int?, Int) = (nil, 100_000_000)
    while let digit = number(digits: 1...1) {
      (total, worth) = ((total ?? 0) + digit * worth, worth / 10)
    }
    return total
  }

  mutating func letters() -> String {
    text { (UInt8(ascii: "a")...UInt8(ascii: "z")).contains($0 | 0x20) }
  }

  mutating func text(while belongs: (UInt8) -> Bool) -> String {
    let run: ArraySlice<UInt8> = bytes[position...].prefix(while: belongs)
    position += run.count
    return String(decoding: run, as: UTF8.self)
  }

  private static func isDigit(_ byte: UInt8) -> Bool {
    byte >= UInt8(ascii: "0") && byte <= UInt8(ascii: "9")
  }
}
