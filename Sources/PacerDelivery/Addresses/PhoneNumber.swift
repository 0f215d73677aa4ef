import PacerStore
import PacerSystem

/// A number in E.164 form, such as `+201001234567`.
package struct PhoneNumber: StoredAsText, JSONText, Hashable, Sendable {
  package let description: String

  private static let digitCounts: ClosedRange<Int> = 8...15
  private static let separators: String = "-‐‑–—./()"
  /// Egypt, Saudi Arabia and Turkey, where a national number starts with a 0 that E.164 omits.
  private static let codesWithTrunkZero: [String] = ["20", "966", "90"]

  package init(parsing text: String) throws {
    if Self.isPlain(text) {
      description = text
      return
    }
    func refusal(_ fault: String) -> Failure {
      .input("\(text.quoted) \(fault)", remedy: "Write it like +20 100 123 4567.")
    }
    // Spreadsheets keep a leading + as text by putting an apostrophe before it.
    let typed: Substring = text.withoutInvisibleMarks.trimmed.drop { $0 == "'" }
    var compact: String = ""
    for character in typed where !character.isWhitespace && !Self.separators.contains(character) {
      if character == "+", compact.isEmpty {
        compact = "+"
      } else if let digit = character.decimalDigit {
        compact += String(digit)
      } else {
        throw refusal("is not a phone number: it holds \("\(character)".quoted)")
      }
    }
    guard !compact.isEmpty else { throw refusal("is not a phone number") }
    guard let prefix = ["+", "00"].first(where: { compact.hasPrefix($0) }) else {
      throw refusal("is ambiguous without + and a country code")
    }
    var digits = String(compact.dropFirst(prefix.count))
    if let code = Self.codesWithTrunkZero.first(where: { digits.hasPrefix($0 + "0") }) {
      digits = code + digits.dropFirst(code.count + 1)
    }
    guard Self.digitCounts.contains(digits.count), digits.first != "0" else {
      throw refusal("is not a phone number: expected 8 to 15 digits, led by a country code")
    }
    description = "+" + digits
  }

  package static var schema: Schema { .string(example: "+201001234567") }

  /// Whether the text is in E.164 form already, as every stored number is.
  private static func isPlain(_ text: String) -> Bool {
    let digits: Substring.UTF8View = text.utf8.dropFirst()
    return text.utf8.first == UInt8(ascii: "+") && digitCounts.contains(digits.count)
      && digits.allSatisfy(\.isDigit) && digits.first != UInt8(ascii: "0")
      && !codesWithTrunkZero.contains { digits.starts(with: ($0 + "0").utf8) }
  }
}

extension Character {
  /// In any script, Arabic-Indic included.
  fileprivate var decimalDigit: Int? {
    unicodeScalars.first?.properties.numericType == .decimal ? wholeNumberValue : nil
  }
}
