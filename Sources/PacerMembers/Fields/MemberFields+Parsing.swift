import PacerDelivery
import PacerSystem
import PacerTime

/// Values as spreadsheets and phones mangle them.
extension MemberFields {
  package static let maximumNameLength: Int = 200

  private static let keepAsText: String =
    "Format the column as text in the spreadsheet, and fill it again from the source."

  /// Refuses a long number that a spreadsheet has shortened, such as `2.01001E+11`.
  private static func unrounded(_ text: String) throws -> String {
    guard text.utf8.contains(UInt8(ascii: "+")), let (number, power) = text.cut(at: "+"),
      number.last == "E" || number.last == "e", Int(power) != nil,
      number.dropLast().allSatisfy({ $0.isNumber || $0 == "." || $0 == "," })
    else { return text }
    throw Failure.input(
      "a spreadsheet has rounded this to \(text.quoted), and digits are lost", remedy: keepAsText)
  }

  /// Taking `12.0` as it stands would make a second member beside `12`.
  static func id(_ text: String) throws -> MemberID {
    if text.utf8.last == UInt8(ascii: "0"),
      text.utf8.contains(where: { $0 == UInt8(ascii: ".") || $0 == UInt8(ascii: ",") }),
      Int(text.withoutZeroFraction) != nil
    {
      throw Failure.input(
        "\(text.quoted) looks like the id \(text.withoutZeroFraction) saved as a decimal number",
        remedy: "Format the column as text, or without decimal places.")
    }
    return try MemberID(parsing: unrounded(text))
  }

  package static func phone(_ text: String, in country: Country? = nil) throws -> PhoneNumber {
    do {
      return try PhoneNumber(parsing: text, in: country)
    } catch {
      guard let number = Int(try unrounded(text).withoutZeroFraction), text.first != "0",
        number > 9_999_999_999, text.first != "+"
      else { throw error }
      throw Failure.input(
        "\(text.quoted) has no +, which a spreadsheet drops from a number",
        remedy: "If it starts with its country code, write +\(number) in a column of text.")
    }
  }

  static func name(_ text: String) throws -> String {
    guard text.unicodeScalars.count <= maximumNameLength else {
      throw Failure.input(
        "\(text.quoted) is too long", remedy: "Use at most \(maximumNameLength) characters.")
    }
    let words: [Substring.UTF8View] = text.utf8.split(
      separator: UInt8(ascii: " "), omittingEmptySubsequences: false)
    if words.allSatisfy({ !$0.isEmpty && $0.allSatisfy(\.isVisibleASCII) }) { return text }
    let name: String = text.split(whereSeparator: \.isWhitespace).joined(separator: " ")
    for scalar in name.unicodeScalars
    where scalar.properties.generalCategory == .control || scalar.overridesDirection {
      throw Failure.input("\(text.quoted) holds a control character", remedy: "Remove it.")
    }
    // A name copied from a phone's contacts comes wrapped in marks for its direction.
    return String(name.unicodeScalars.filter { !$0.steersDisplay })
  }

  package static func dayOfMonth(_ text: String) throws -> Int {
    let plain: Int? = Int(text) ?? text.scientificValue.flatMap(Int.init(exactly:))
    return try (plain ?? Int(parsing: text.withPlainDigits.withoutZeroFraction)).within(1...31)
  }
}

extension String {
  /// A number as a spreadsheet's scientific format shows it: `7.50E+01` or `7,50E+01`.
  package var scientificValue: Double? {
    guard utf8.first?.isDigit == true, utf8.contains(where: { $0 | 0x20 == UInt8(ascii: "e") }),
      allSatisfy({ $0.isNumber || "Ee+-.,".contains($0) })
    else { return nil }
    return Double(replacing(",", with: "."))
  }

  /// A whole number as a column of decimals shows it: `15.0` or `15,00`.
  fileprivate var withoutZeroFraction: String {
    guard let (whole, fraction) = cut(at: ".") ?? cut(at: ","), ["0", "00"].contains(fraction)
    else { return self }
    return whole
  }
}
