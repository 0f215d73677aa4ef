import PacerSystem

extension Cron {
  init(fields written: [String]) throws {
    guard written.count == 5 else {
      throw Failure.input(
        "it has \(written.count.counting("field")) instead of 5",
        remedy: FiveFieldForm.advice(forLonger: written) ?? FiveFieldForm.usualAdvice)
    }
    let fields: [String] = written.enumerated().map { $1 == "?" && [2, 4].contains($0) ? "*" : $1 }
    let items: [[String]] = fields.map { $0.uppercased().pieces(between: ",") }
    let isStarred: [Bool] = fields.map { $0.hasPrefix("*") }
    let isOfMonth: (String) -> Bool = { $0.contains("#") || ($0.count > 1 && $0.hasSuffix("L")) }
    self.init(
      minutes: try Field.minute.values(of: items[0]),
      hours: try Field.hour.values(of: items[1]),
      days: try Field.day.values(of: items[2].filter { $0 != "L" }),
      daysFromEnd: items[2].contains("L") ? [1] : [],
      months: try Field.month.values(of: items[3]),
      weekdays: Set(try Field.weekday.values(of: items[4].filter { !isOfMonth($0) }).map { $0 % 7 })
        .sorted(),
      weekdaysOfMonth: try items[4].filter(isOfMonth).map(Self.weekdayOfMonth),
      needsBothDayFields: isStarred[2] || isStarred[4],
      isFixedTime: !isStarred[0] && !isStarred[1])
    try requireSomeDate(remedy: "Check the day against the month; L means a month's last day.")
  }

  private static func weekdayOfMonth(_ item: String) throws -> WeekdayOfMonth {
    let parts: (before: String, after: String)? = item.cut(at: "#")
    let number: Int = try Field.weekday.value(of: parts?.before ?? String(item.dropLast()))
    return WeekdayOfMonth(
      weekday: Weekday(wrapping: number), week: try parts.map { try Field.week.value(of: $0.after) }
    )
  }
}

private struct Field {
  static let minute: Field = .init(noun: "minute", range: 0...59)
  static let hour: Field = .init(noun: "hour", range: 0...23)
  static let day: Field = .init(noun: "day of the month", range: 1...31)
  static let month: Field = .init(noun: "month", range: 1...12, names: CivilDate.monthNames)
  static let weekday: Field = .init(
    noun: "weekday", range: 0...7, names: Weekday.names + ["Sunday"])
  static let week: Field = .init(noun: "week of the month", range: 1...5)

  let noun: String
  let range: ClosedRange<Int>
  var names: [String] = []

  /// Where `1/2` ends. A week ends with Saturday, or that would take in the Sunday after it.
  private var lastOfOpenStep: Int { range.upperBound - (names.last == "Sunday" ? 1 : 0) }

  func values(of items: [String]) throws -> [Int] {
    Set(try items.flatMap(values(ofItem:))).sorted()
  }

  /// A name that occurs twice, as Sunday does, takes the first number that is at least `floor`.
  func value(of text: String, floor: Int = 0) throws -> Int {
    let named: [Int] = zip(range, names)
      .filter { text.count >= 3 && $1.uppercased().hasPrefix(text) }.map(\.0)
    if let number = named.first(where: { $0 >= floor }) ?? named.first { return number }
    if let number = text.asDigits, range.contains(number) { return number }
    let example: String =
      names.first.map { ", or a name such as \($0.prefix(3).uppercased())" } ?? ""
    throw Failure.input(
      text.isEmpty ? "a value for the \(noun) is missing" : "\(text.quoted) is not a valid \(noun)",
      remedy: "Use \(range.lowerBound) to \(range.upperBound)\(example).")
  }

  private func values(ofItem item: String) throws -> [Int] {
    guard let (base, stepText) = item.cut(at: "/") else { return Array(try bounds(of: item)) }
    let bounds: ClosedRange<Int> = try bounds(of: base)
    // Steps start over with each hour or day, so */90 would not mean what it seems to.
    guard let step = stepText.asDigits, (1...range.count).contains(step) else {
      throw Failure.input(
        "\(stepText.quoted) is not a valid step for the \(noun)",
        remedy: "Use 1 to \(range.count), or an interval such as @every 90m.")
    }
    let end: Int = base.contains("-") ? bounds.upperBound : lastOfOpenStep
    return Array(stride(from: bounds.lowerBound, through: max(end, bounds.upperBound), by: step))
  }

  private func bounds(of text: String) throws -> ClosedRange<Int> {
    guard text != "*" else { return range }
    let (start, end): (String, String) = text.cut(at: "-") ?? (text, text)
    let low: Int = try value(of: start.nonEmpty ?? text)
    let high: Int = try value(of: end, floor: low)
    guard low <= high else {
      throw Failure.input(
        "the \(noun) range \(text.quoted) runs backwards",
        remedy: "To wrap around, write \(low)-\(range.upperBound),\(range.lowerBound)-\(high).")
    }
    return low...high
  }
}

extension String {
  var asDigits: Int? { allSatisfy(\.isNumber) ? Int(self) : nil }

  func pieces(between separator: Character) -> [String] {
    split(separator: separator, omittingEmptySubsequences: false).map(String.init)
  }
}
