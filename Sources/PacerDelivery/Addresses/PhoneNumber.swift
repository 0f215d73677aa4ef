import PacerStore
import PacerSystem

/// A number in E.164 form, such as `+201001234567`.
package struct PhoneNumber: StoredAsText, JSONText, Hashable, Sendable {
  package let description: String

  private static let digitCounts: ClosedRange<Int> = 8...15
  private static let separators: String = "-‐‑–—./()"
  /// Egypt, Saudi Arabia and Turkey, where a national number starts with a 0 that E.164 omits.
  private static let codesWithTrunkZero: [String] = ["20", "966", "90"]

  /// How many digits follow a calling code. In these countries a number is recognised even without
  /// its leading 0, and a foreign one is not mistaken for it.
  private static let nationalLengths: [String: ClosedRange<Int>] = [
    "1": 10...10, "20": 8...10, "33": 9...9, "34": 9...9, "39": 9...11, "44": 9...10, "7": 10...10,
    "90": 10...10, "91": 10...10, "212": 9...9, "213": 8...9, "216": 8...8, "961": 7...8,
    "962": 8...9, "964": 8...10, "965": 8...8, "966": 9...9, "968": 8...8, "971": 8...9,
    "973": 8...8, "974": 8...8,
  ]

  package init(parsing text: String) throws { try self.init(parsing: text, in: nil) }

  /// Also reads a number as it is dialled within `country`.
  package init(parsing text: String, in country: Country?) throws {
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
    var digits: String
    if let prefix = ["+", "00"].first(where: { compact.hasPrefix($0) }) {
      digits = String(compact.dropFirst(prefix.count))
    } else if let prefix = country?.prefixes.first?.dropFirst() {
      // The countries under +1 are all dialled with their area code.
      let code: String = prefix.first == "1" ? "1" : prefix.first == "7" ? "7" : String(prefix)
      guard let whole = Self.whole(compact, dialledUnder: code) else {
        throw refusal("is not a number of the country +\(code)")
      }
      digits = whole
    } else {
      throw refusal("is ambiguous without + and a country code")
    }
    if let code = Self.codesWithTrunkZero.first(where: { digits.hasPrefix($0 + "0") }) {
      digits = code + digits.dropFirst(code.count + 1)
    }
    guard Self.digitCounts.contains(digits.count), digits.first != "0" else {
      throw refusal("is not a phone number: expected 8 to 15 digits, led by a country code")
    }
    description = "+" + digits
  }

  package static var schema: Schema { .string(example: "+201001234567") }

  /// With its calling code, if the digits can be read in just one way.
  private static func whole(_ digits: String, dialledUnder code: String) -> String? {
    // Hungary dials 06 first and Russia 8. Italy keeps its 0, and America and Spain have none.
    let trunk: String = ["36": "06", "7": "8", "39": "+", "1": "+", "34": "+"][code] ?? "0"
    let dialled: Substring? = digits.hasPrefix(trunk) ? digits.dropFirst(trunk.count) : nil
    guard nationalLengths[code] != nil else { return dialled.map { code + $0 } }
    let local: [String] = [dialled, digits[...]].compactMap { $0 }
      .filter { isNational($0, under: code) }.map { code + $0 }
    // Some exports give every number with its code, and none with a +.
    let isLed: Bool = nationalLengths.keys.contains {
      ($0 == code || local.isEmpty && digits.count > 10) && digits.hasPrefix($0)
        && isNational(digits.dropFirst($0.count), under: $0)
    }
    let readings: [String] = local + (isLed ? [digits] : [])
    return readings.count == 1 ? readings[0] : nil
  }

  private static func isNational(_ digits: Substring, under code: String) -> Bool {
    guard nationalLengths[code]?.contains(digits.count) == true else { return false }
    return switch code {
    case "39": true
    case "1": digits.first != "0" && digits.first != "1"
    case "20" where digits.count == 10: digits.first == "1"
    default: digits.first != "0"
    }
  }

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
