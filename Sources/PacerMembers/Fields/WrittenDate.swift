import PacerStore
import PacerSystem
import PacerTime

/// Which number comes first in a date such as 01/02/2026.
package enum DateOrder: String, Choice {
  case dayFirst = "dmy"
  case monthFirst = "mdy"

  package static let noun: String = "date order"
}

/// A date, perhaps with a time, as a program, a spreadsheet or a person wrote it. Which number is
/// the day may not be known yet.
package struct WrittenDate: Parsable {
  private static let maximumBytes: Int = 80

  private static let hijriYears: ClosedRange<Int> = 1300...1500
  private static let earliestYear: Int = 1900

  private let text: String
  /// Set if it is Unix time, and then the rest is not.
  private var exact: Instant?
  private var year: Int = 0
  /// Month and day, unless `hasOpenOrder`.
  private var numbers: (first: Int, second: Int) = (0, 0)
  private var hasOpenOrder: Bool = false
  private var hasShortYear: Bool = false
  private var clock: Substring = ""

  package init(parsing text: String) throws {
    guard text.utf8.count <= Self.maximumBytes else { throw Self.malformed(text) }
    self.text = text
    if text.utf8.count == 10 || text.utf8.count == 13, let number = Int64(text),
      (946_684_800..<4_000_000_000).contains(text.utf8.count == 10 ? number : number / 1000)
    {
      exact = try StoredTime(unix: Double(number)).instant(in: .utc)
      return
    }
    var rest: Substring = text.withPlainDigits[...]
    var parts: [Substring] = (0..<3).map { _ in rest.takeDatePart() }
    let month: Int? = parts.prefix(2).lazy.compactMap(MonthName.number).first
    let startsWithYear: Bool = parts[0].count == 4 && Int(parts[0]) != nil
    if startsWithYear { parts.append(parts.removeFirst()) }
    let digits: [Int] = parts.prefix(2).compactMap { $0.count <= 2 ? Int($0) : nil }
    guard !Self.hijriYears.contains(Int(parts[2]) ?? 0), !rest.hasSuffix("هـ") else {
      throw Failure.input(
        "\(text.quoted) is a Hijri date", remedy: "Give the Gregorian one, like 2026-01-31.")
    }
    guard let year = Int(parts[2]), let last = digits.last, digits.count == (month == nil ? 2 : 1),
      parts[2].count == 2 || parts[2].count == 4 && year >= Self.earliestYear
    else { throw Self.malformed(text) }
    hasShortYear = parts[2].count == 2
    // POSIX reads two digits as a year from 1969 to 2068.
    self.year = hasShortYear ? year + (year < 69 ? 2000 : 1900) : year
    numbers = (month ?? digits[0], last)
    hasOpenOrder = month == nil && !startsWithYear
    clock = rest.drop { "Tt,،".contains($0) || $0.isWhitespace }
    // After a year, this letter says that it is Gregorian.
    if clock == "م" { clock = "" }
  }

  /// The order that this date proves, by a number too large for a month.
  package var provenOrder: DateOrder? {
    guard hasOpenOrder, (numbers.first > 12) != (numbers.second > 12) else { return nil }
    return numbers.first > 12 ? .dayFirst : .monthFirst
  }

  /// Whether both orders give a date, and not the same one.
  package var isAmbiguous: Bool {
    hasOpenOrder && !hasShortYear && numbers.first != numbers.second
      && (1...12).contains(numbers.first) && (1...12).contains(numbers.second)
  }

  package func moment(order: DateOrder?) throws -> LocalMoment {
    if let exact { return .exact(exact) }
    guard order != nil || !isAmbiguous else {
      throw Failure.input(
        "\(text.quoted) is ambiguous: the day or the month may come first",
        remedy: "Write it like 2026-01-31.")
    }
    guard order != nil || !(hasOpenOrder && hasShortYear) else {
      throw Failure.input(
        "\(text.quoted) is ambiguous with a two-digit year", remedy: "Write it like 2026-01-31.")
    }
    let isDayFirst: Bool = hasOpenOrder && (order ?? provenOrder) == .dayFirst
    let (month, day): (Int, Int) = isDayFirst ? (numbers.second, numbers.first) : numbers
    guard let date = CivilDate(year: year, month: month, day: day) else {
      throw Failure.input(
        "there is no date \(text.quoted): it would be day \(day) of month \(month)",
        remedy: "Check the day and the month.")
    }
    return clock.isEmpty ? .local(CivilTime(date: date, time: .midnight)) : try moment(on: date)
  }

  private func moment(on date: CivilDate) throws -> LocalMoment {
    let before: Substring = clock.prefix(while: \.isLetter)
    let timed: Substring = clock[before.endIndex...].drop(while: \.isWhitespace)
    let digits: Substring = timed.prefix { $0.isNumber || $0 == ":" }
    let fraction: Substring = timed[digits.endIndex...].prefix { $0.isNumber || $0 == "." }
    let words: String = before + timed[fraction.endIndex...].trimmed
    let first: Substring = words.prefix { $0.isLetter || $0 == "." }
    let half: Int? = Self.halvesOfDay[first.looselyFolded]
    let zone: String = half == nil ? words : words[first.endIndex...].trimmed
    let written = try TimeOfDay(parsing: String(digits))
    let hour: Int = half.map { $0 + written.hour % 12 } ?? written.hour
    guard half == nil || written.hour <= 12,
      let time = TimeOfDay(hour: hour, minute: written.minute, second: written.second)
    else { throw Self.malformed(text) }
    if zone.isEmpty { return .local(CivilTime(date: date, time: time)) }
    let full: String = [hour, time.minute, time.second].map { $0.padded(to: 2) }.joined(
      separator: ":")
    do {
      return .exact(try Instant(parsing: "\(date)T\(full)\(fraction)\(Self.offset(zone))"))
    } catch {
      throw Self.malformed(text)
    }
  }

  /// `GMT+3` as `+03`, and `GMT` as `Z`.
  private static func offset(_ zone: String) -> String {
    let rest: Substring = zone.uppercased().trimmingPrefix("UTC").trimmingPrefix("GMT")
    guard let sign = rest.first else { return "Z" }
    let isShort: Bool = rest.dropFirst().prefix(while: \.isNumber).count == 1
    return isShort ? "\(sign)0\(rest.dropFirst())" : String(rest)
  }

  /// The hour at which each begins, by its word in English, Turkish or Arabic.
  private static let halvesOfDay: [String: Int] = [
    "am": 0, "pm": 12, "oo": 0, "os": 12, "ص": 0, "م": 12, "صباحا": 0, "مساء": 12,
  ]

  private static func malformed(_ text: String) -> Failure {
    guard Double(text) == nil else {
      return .input(
        "\(text.quoted) is a number, not a date",
        remedy: "Format the column as dates in the spreadsheet, or write it like 2026-01-31.")
    }
    return .input(
      "\(text.quoted) is not a date", remedy: "Write it like 2026-01-31 or 2026-01-31T09:30:00Z.")
  }
}

extension LocalMoment: Parsable {
  package init(parsing text: String) throws {
    self = try WrittenDate(parsing: text).moment(order: nil)
  }
}

/// An exact time is stored as a number, and a local one as text.
extension LocalMoment: Storable {
  package init(sqlValue: SQLValue) throws {
    if case .text(let text) = sqlValue {
      try self.init(parsing: text)
    } else {
      self = .exact(try Instant(sqlValue: sqlValue))
    }
  }

  package var sqlValue: SQLValue {
    switch self {
    case .exact(let instant): instant.sqlValue
    case .local(let time): .text(time.description)
    }
  }
}

extension Substring {
  /// The next number, or words, after any separators.
  fileprivate mutating func takeDatePart() -> Substring {
    self = drop { "-/.,،".contains($0) || $0.isWhitespace }
    let part: Substring =
      first?.isNumber == true ? prefix(while: \.isNumber) : prefix { $0.isLetter || $0 == " " }
    self = self[part.endIndex...]
    return part
  }
}

extension String {
  /// With digits of any script as 0 to 9, and without the direction marks of right-to-left text.
  package var withPlainDigits: String {
    if utf8.allSatisfy({ $0 < 0x80 }) { return self }
    return unicodeScalars.filter { $0.properties.generalCategory != .format }.map { scalar in
      let isDigit: Bool = scalar.properties.numericType == .decimal
      return (isDigit ? Character(scalar).wholeNumberValue.map(String.init) : nil) ?? String(scalar)
    }.joined()
  }
}
