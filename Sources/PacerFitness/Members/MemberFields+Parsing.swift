import PacerDelivery
import PacerSystem
import PacerTime

extension MemberFields {
  package static let maximumNameLength: Int = 200

  /// How spreadsheets, databases and people write "nothing here".
  private static let placeholders: Set<String> = [
    "", "NULL", "null", "\\N", "N/A", "n/a", "#N/A", "-", "–", "—",
  ]

  static func isBlank(_ text: String) -> Bool { text.utf8.count < 5 && placeholders.contains(text) }

  /// Reads an object whose keys are the import's column names.
  package init(json: JSON) throws {
    guard case .object(let entries) = json else {
      throw Failure.input(
        "a member must be a JSON object", remedy: #"Write it like {"email": "sara@example.com"}."#)
    }
    self.init()
    var given: Set<MemberAttribute> = []
    for entry in entries {
      guard let attribute = MemberAttribute(named: entry.name) else {
        throw Failure.unknown("field", entry.name, among: MemberAttribute.all.map(\.name))
      }
      guard given.insert(attribute).inserted else {
        throw Failure.input("\(attribute.name) is given twice", remedy: "Keep one of them.")
      }
      try locating(attribute.name) {
        try set(attribute, to: Self.text(of: entry.value, for: attribute).trimmed)
      }
    }
  }

  /// Blank text leaves the attribute as it is.
  package mutating func set(
    _ attribute: MemberAttribute, to text: String, dateOrder: DateOrder? = nil
  ) throws {
    switch attribute {
    case .field(let field): try set(field, to: text, dateOrder: dateOrder)
    case .answer(let question):
      if !Self.isBlank(text) { try intake.answer(question, with: text) }
    }
  }

  /// Blank text leaves the field as it is.
  package mutating func set(_ field: MemberField, to text: String, dateOrder: DateOrder? = nil)
    throws
  {
    guard !Self.isBlank(text) else { return }
    switch field {
    case .id: id = try Self.id(text)
    case .email: email = try EmailAddress(parsing: text)
    case .phone: phone = try Self.phone(text)
    case .name: name = try Self.name(text)
    case .timezone: zone = try Zone(parsing: text)
    case .locale: language = try Language(parsing: text)
    case .tier: tier = try Tier(parsing: text)
    case .quotaAnchor: anchor = try QuotaAnchor(parsing: text)
    case .anchorDay: anchorDay = try Self.dayOfMonth(text)
    case .joined: joined = try WrittenDate(parsing: text).moment(order: dateOrder)
    case .renews: renews = try WrittenDate(parsing: text).moment(order: dateOrder)
    case .role: role = try Member.Role(parsing: text)
    case .coach: coach = try Self.id(text)
    case .passwordHash: passwordHash = try PasswordHash(parsing: text)
    }
  }

  private static func text(of value: JSON, for attribute: MemberAttribute) throws -> String {
    switch (value, attribute) {
    case (.array(let items), .answer):
      return items.isEmpty ? "none" : items.map(\.plainText).joined(separator: ", ")
    case (.array, .field), (.object, _), (.bool, _):
      throw Failure.input("this takes text or a number", remedy: "Give one plain value.")
    default: return value.plainText
    }
  }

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
  private static func id(_ text: String) throws -> MemberID {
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

  private static func phone(_ text: String) throws -> PhoneNumber {
    do {
      return try PhoneNumber(parsing: text)
    } catch {
      guard let number = Int(try unrounded(text).withoutZeroFraction), text.first != "0",
        number > 9_999_999_999, text.first != "+"
      else { throw error }
      throw Failure.input(
        "\(text.quoted) has no +, which a spreadsheet drops from a number",
        remedy: "If it starts with its country code, write +\(number) in a column of text.")
    }
  }

  private static func name(_ text: String) throws -> String {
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

  private static func dayOfMonth(_ text: String) throws -> Int {
    try (Int(text) ?? Int(parsing: text.withPlainDigits.withoutZeroFraction)).within(1...31)
  }
}

extension String {
  /// A whole number as a column of decimals shows it: `15.0` or `15,00`.
  fileprivate var withoutZeroFraction: String {
    guard let (whole, fraction) = cut(at: ".") ?? cut(at: ","), ["0", "00"].contains(fraction)
    else { return self }
    return whole
  }
}
