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

  private let text: String
  private let year: Int
  /// Month and day, unless `hasOpenOrder`.
  private let numbers: (first: Int, second: Int)
  private let hasOpenOrder: Bool
  private let hasShortYear: Bool
  private let clock: Substring

  package init(parsing text: String) throws {
    guard text.utf8.count <= Self.maximumBytes else { throw Self.malformed(text) }
    var rest: Substring = text.withPlainDigits[...]
    var parts: [Substring] = (0..<3).map { _ in rest.takeDatePart() }
    let month: Int? = parts.prefix(2).lazy.compactMap(Self.month).first
    let startsWithYear: Bool = parts[0].count == 4 && Int(parts[0]) != nil
    if startsWithYear { parts.append(parts.removeFirst()) }
    let digits: [Int] = parts.prefix(2).compactMap { $0.count <= 2 ? Int($0) : nil }
    guard let year = Int(parts[2]), [2, 4].contains(parts[2].count), let last = digits.last,
      digits.count == (month == nil ? 2 : 1)
    else { throw Self.malformed(text) }
    self.text = text
    hasShortYear = parts[2].count == 2
    // POSIX reads two digits as a year from 1969 to 2068.
    self.year = hasShortYear ? year + (year < 69 ? 2000 : 1900) : year
    numbers = (month ?? digits[0], last)
    hasOpenOrder = month == nil && !startsWithYear
    clock = rest.drop { $0 == "T" || $0 == "t" || $0 == "," || $0.isWhitespace }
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
    let digits: Substring = clock.prefix { $0.isNumber || $0 == ":" }
    let fraction: Substring = clock[digits.endIndex...].prefix { $0.isNumber || $0 == "." }
    let suffix: String = clock[fraction.endIndex...].trimmed.uppercased()
    let time = try TimeOfDay(parsing: String(digits))
    if suffix.isEmpty { return .local(CivilTime(date: date, time: time)) }
    guard suffix == "AM" || suffix == "PM" else {
      return .exact(try Instant(parsing: "\(date)T\(clock)"))
    }
    let hour: Int = time.hour % 12 + (suffix == "PM" ? 12 : 0)
    guard time.hour <= 12,
      let time = TimeOfDay(hour: hour, minute: time.minute, second: time.second)
    else { throw Self.malformed(text) }
    return .local(CivilTime(date: date, time: time))
  }

  private static func month(_ word: Substring) -> Int? {
    guard word.count >= 3, word.first?.isLetter == true else { return nil }
    let start: String = word.lowercased()
    return CivilDate.monthNames.firstIndex { $0.lowercased().hasPrefix(start) }.map { $0 + 1 }
  }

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

extension Substring {
  /// The next number or word, after any separators.
  fileprivate mutating func takeDatePart() -> Substring {
    self = drop { $0 == "-" || $0 == "/" || $0 == "." || $0 == "," || $0.isWhitespace }
    let part: Substring =
      first?.isNumber == true ? prefix(while: \.isNumber) : prefix { $0.isLetter }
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
