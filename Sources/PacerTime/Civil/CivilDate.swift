import PacerSystem

/// A day of the Gregorian calendar in no particular zone. Arithmetic stops at the years 1 and 9999.
package struct CivilDate: Hashable, Comparable, Sendable {
  package static let monthNames: [String] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
  ]
  static let dayNumbers: ClosedRange<Int> = -719_162...2_932_896
  static let monthNumbers: ClosedRange<Int> = 12...(9999 * 12 + 11)

  package let year: Int
  package let month: Int
  package let day: Int

  package init?(year: Int, month: Int, day: Int) {
    guard (1...9999).contains(year), (1...12).contains(month), day >= 1 else { return nil }
    self.init(monthNumber: year * 12 + month - 1, day: day)
    guard self.day == day else { return nil }
  }

  /// The date so many days after 1970-01-01.
  package init(dayNumber: Int) {
    let number: Int = dayNumber.clamped(to: Self.dayNumbers)
    // The mean length of a year gives the right year or the one before it.
    var year: Int = (number - Self.dayNumbers.lowerBound) * 400 / 146_097 + 1
    if Self.newYearsDay(year + 1) <= number { year += 1 }
    let dayOfYear: Int = number - Self.newYearsDay(year)
    var month: Int = dayOfYear / 31 + 1
    if Self.daysBefore(month + 1, in: year) <= dayOfYear { month += 1 }
    self.year = year
    self.month = month
    day = dayOfYear - Self.daysBefore(month, in: year) + 1
  }

  /// A day that the month lacks becomes its last.
  init(monthNumber: Int, day: Int) {
    let number: Int = monthNumber.clamped(to: Self.monthNumbers)
    year = number / 12
    month = number % 12 + 1
    self.day = min(max(day, 1), Self.length(of: month, in: year))
  }

  /// Days since 1970-01-01.
  package var dayNumber: Int { Self.newYearsDay(year) + Self.daysBefore(month, in: year) + day - 1 }

  /// Months since January of the year 0.
  var monthNumber: Int { year * 12 + month - 1 }

  package var weekday: Weekday { Weekday(wrapping: dayNumber + Weekday.thursday.number) }

  package var daysInMonth: Int { Self.length(of: month, in: year) }

  package func adding(days: Int) -> CivilDate {
    CivilDate(dayNumber: dayNumber.saturatingSum(days))
  }

  /// Taking the day anew each time lets the 31st come back after a short month.
  package func adding(months: Int, onDay day: Int) -> CivilDate {
    CivilDate(monthNumber: monthNumber.saturatingSum(months), day: day)
  }

  package static func < (left: CivilDate, right: CivilDate) -> Bool {
    (left.year, left.month, left.day) < (right.year, right.month, right.day)
  }

  private static func newYearsDay(_ year: Int) -> Int {
    let past: Int = year - 1
    return dayNumbers.lowerBound + past * 365 + past / 4 - past / 100 + past / 400
  }

  /// Month 13 gives the length of the year.
  private static func daysBefore(_ month: Int, in year: Int) -> Int {
    let ifFebruaryHad30: Int = (367 * month - 362) / 12
    guard month > 2 else { return ifFebruaryHad30 }
    let isLeap: Bool = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
    return ifFebruaryHad30 - (isLeap ? 1 : 2)
  }

  private static func length(of month: Int, in year: Int) -> Int {
    daysBefore(month + 1, in: year) - daysBefore(month, in: year)
  }
}

extension CivilDate: JSONText {
  package init(parsing text: String) throws {
    var cursor = TextCursor(text.trimmed)
    guard let date = try cursor.date(), cursor.isAtEnd else {
      throw Failure.input(
        "\(text.quoted) is not a date", remedy: "Write year, month and day, like 2027-01-31.")
    }
    self = date
  }

  package var description: String {
    String(filling: "####-##-##", with: (year * 100 + month) * 100 + day)
  }

  package static var schema: Schema { .string(format: "date", example: "2027-01-31") }
}

extension TextCursor {
  /// Nil if no date is written here. Throws if one is, but the calendar has no such day.
  mutating func date() throws -> CivilDate? {
    guard let year = number(digits: 4...4), skip("-"), let month = number(digits: 1...2),
      skip("-"), let day = number(digits: 1...2)
    else { return nil }
    if let date = CivilDate(year: year, month: month, day: day) { return date }
    let length: String? = CivilDate(year: year, month: month, day: 1).map {
      "\(CivilDate.monthNames[month - 1]) \(year) has \($0.daysInMonth) days."
    }
    throw Failure.input(
      "there is no date \(year.padded(to: 4))-\(month.padded(to: 2))-\(day.padded(to: 2))",
      remedy: length ?? "Write year, month and day, like 2027-01-31.")
  }
}
