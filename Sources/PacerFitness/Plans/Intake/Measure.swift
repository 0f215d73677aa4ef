import PacerSystem

/// Reads a number with an optional unit: `82,5 kg`, `180 lb`, `1.80 m`, `5'11"`, `٣ days`.
struct Measure: Sendable {
  let noun: String
  let range: ClosedRange<Int>
  let unit: String
  /// Folded spellings, and how many of `unit` each is.
  let factors: [String: Double]
  let examples: String

  static let age: Measure = .init(
    noun: "an age", range: 5...120, unit: "years",
    factors: ["y": 1, "yrs": 1, "years": 1, "yearsold": 1, "سنة": 1, "yaş": 1], examples: "34")
  static let days: Measure = .init(
    noun: "a number of workout days", range: Intake.dayCounts, unit: "days a week",
    factors: [
      "x": 1, "days": 1, "daysweek": 1, "daysaweek": 1, "daysperweek": 1, "xweek": 1,
      "timesaweek": 1, "perweek": 1, "أيام": 1, "gün": 1,
    ], examples: "3")
  static let weight: Measure = .init(
    noun: "a weight", range: 20...400, unit: "kg",
    factors: [
      "kg": 1, "kgs": 1, "kilo": 1, "kilos": 1, "كجم": 1, "كغ": 1, "lb": pound, "lbs": pound,
      "pounds": pound,
    ], examples: "82.5 or 180 lb")
  static let height: Measure = .init(
    noun: "a height", range: 90...250, unit: "cm",
    factors: ["cm": 1, "سم": 1, "m": 100, "م": 100, "in": inch, "inches": inch],
    examples: "180, 1.80 m or 5'11\"")

  private static let pound: Double = 0.453_592_37
  private static let inch: Double = 2.54

  /// In `unit`, to one decimal place.
  func number(in text: String) throws -> Double {
    guard let exact = convert(text) else { throw refusal(of: text) }
    let rounded: Double = (exact * 10).rounded() / 10
    guard (Double(range.lowerBound)...Double(range.upperBound)).contains(rounded) else {
      throw refusal(of: text)
    }
    return rounded
  }

  func wholeNumber(in text: String) throws -> Int {
    guard let whole = Int(exactly: try number(in: text)) else { throw refusal(of: text) }
    return whole
  }

  private func convert(_ text: String) -> Double? {
    guard
      let (number, rest) = text.scientificValue.map({ ($0, "") })
        ?? Self.leadingNumber(in: text[...])
    else { return nil }
    let isLength: Bool = unit == "cm"
    if isLength, let inches = Self.inches(afterFeet: rest) {
      return (number * 12 + inches) * Self.inch
    }
    // Nobody is under 3 cm tall, so a bare 1.80 is in metres.
    if rest.isEmpty { return isLength && number < 3 ? number * 100 : number }
    return factors[rest.folded].map { number * $0 }
  }

  /// The 11 of `'11"` or `ft 11 in`.
  private static func inches(afterFeet text: String) -> Double? {
    let marks: [String] = ["'", "’", "′", "feet", "ft"]
    guard let mark = marks.first(where: text.lowercased().hasPrefix) else { return nil }
    let rest: String = text.dropFirst(mark.count).trimmed
    if rest.isEmpty { return 0 }
    guard let (inches, unit) = leadingNumber(in: rest[...]), inches < 12,
      ["", "in", "inches"].contains(unit.folded)
    else { return nil }
    return inches
  }

  private static func leadingNumber(in text: Substring) -> (number: Double, rest: String)? {
    let digits: Substring = text.prefix { digit($0) != nil || ".,٫".contains($0) }
    let number: Double? = Double(digits.map { digit($0).map(String.init) ?? "." }.joined())
    return number.map { ($0, text[digits.endIndex...].trimmed) }
  }

  private static func digit(_ character: Character) -> Int? {
    let isDecimal: Bool = character.unicodeScalars.first?.properties.numericType == .decimal
    return isDecimal ? character.wholeNumberValue : nil
  }

  private func refusal(of text: String) -> Failure {
    .input(
      "\(text.quoted) is not \(noun) from \(range.lowerBound) to \(range.upperBound) \(unit)",
      remedy: "Write it like \(examples).")
  }
}
