import PacerSystem

/// The calendar syntax of systemd's timers: `[WEEKDAYS] [[YEAR-]MONTH-DAY] [HOUR:MINUTE[:SECOND]]`.
extension Cron {
  static let calendarShorthands: [String: String] = [
    "minutely": "*:*", "hourly": "*:0", "daily": "0:0", "weekly": "Mon", "monthly": "*-1",
    "quarterly": "1/3-1", "semiannually": "1,7-1", "semi-annually": "1,7-1",
    "biannually": "1,7-1", "bi-annually": "1,7-1", "yearly": "1-1", "annually": "1-1",
  ]

  private static let calendarAdvice: String =
    "Write weekdays, a date and a time in that order, as in Mon..Fri *-*-* 02:30."

  /// `line` is without its zone.
  init(calendar line: [String]) throws {
    let shorthand: String? = Self.calendarShorthands[line.joined(separator: " ").lowercased()]
    var words: ArraySlice<String> = shorthand.map { [$0] } ?? line[...]
    let named: String? = words.first?.first?.isLetter == true ? words.popFirst() : nil
    let date: String = (words.first?.contains(":") == false ? words.popFirst() : nil) ?? "*-*"
    let time: [String] = (words.popFirst() ?? "0:0").pieces(between: ":")
    let isFromEnd: Bool = date.last(where: "-~".contains) == "~"
    let parts: [String] = date.split(omittingEmptySubsequences: false) { "-~".contains($0) }
      .map(String.init).reversed()
    guard words.isEmpty, (2...3).contains(time.count), (2...3).contains(parts.count),
      date.count(where: { $0 == "~" }) == (isFromEnd ? 1 : 0)
    else { throw Failure.input("it is no calendar line", remedy: Self.calendarAdvice) }
    let countsBack: Bool = isFromEnd && parts[0] != "*"
    self.init(
      seconds: try time.count == 3 ? Component.second.values(of: time[2]) : [0],
      minutes: try Component.minute.values(of: time[1]),
      hours: try Component.hour.values(of: time[0]),
      days: try countsBack ? [] : Component.day.values(of: parts[0]),
      daysFromEnd: try countsBack ? Component.dayFromEnd.values(of: parts[0]) : [],
      months: try Component.month.values(of: parts[1]),
      years: try parts.count == 3 && parts[2] != "*" ? Component.year.values(of: parts[2]) : nil,
      weekdays: try named.map(Self.weekdays) ?? Array(0...6), weekdaysOfMonth: [],
      needsBothDayFields: true, isFixedTime: time[0] != "*" && time[1] != "*")
    try requireSomeDate(remedy: "Check the day against the month; *-*~1 is a month's last day.")
  }

  /// A week starts on Monday here.
  private static func weekdays(_ text: String) throws -> [Int] {
    let list: String = text.hasSuffix(",") ? String(text.dropLast()) : text
    let numbers: [Int] = try list.pieces(between: ",").flatMap { item in
      let plain: String = item.replacing("..", with: "-")
      let (start, end): (String, String) = plain.cut(at: "-") ?? (plain, plain)
      let (low, high): (Int, Int) = (try weekday(start), try weekday(end))
      guard low <= high else {
        throw Failure.input(
          "the weekdays \(item.quoted) run backwards",
          remedy: "To wrap around, write \(start)..Sun,Mon..\(end).")
      }
      return (low...high).map { $0 % 7 }
    }
    return Set(numbers).sorted()
  }

  /// 1 to 7, or nil if it is no weekday's name.
  static func weekdayNumber(_ word: String) -> Int? {
    let name: String = word.lowercased()
    return Weekday.names.firstIndex {
      [$0.prefix(3), $0[...]].contains { $0.lowercased() == name }
    }
    .map { $0 == 0 ? 7 : $0 }
  }

  private static func weekday(_ word: String) throws -> Int {
    guard let number = weekdayNumber(word) else {
      throw Failure.input("\(word.quoted) is not a weekday", remedy: calendarAdvice)
    }
    return number
  }
}

/// `*`, or a list of `N`, `N..M`, `N/STEP` and `N..M/STEP`.
private struct Component {
  static let second: Component = .init(noun: "second", range: 0...59)
  static let minute: Component = .init(noun: "minute", range: 0...59)
  static let hour: Component = .init(noun: "hour", range: 0...23)
  static let day: Component = .init(noun: "day of the month", range: 1...31)
  static let dayFromEnd: Component = .init(noun: "day from the end", range: 1...28, direction: -1)
  static let month: Component = .init(noun: "month", range: 1...12)
  static let year: Component = .init(noun: "year", range: 1970...2199)

  let noun: String
  let range: ClosedRange<Int>
  /// Which way the numbers go as time passes.
  var direction: Int = 1

  func values(of text: String) throws -> [Int] {
    try text == "*"
      ? Array(range) : Set(text.pieces(between: ",").flatMap(values(ofItem:))).sorted()
  }

  private func values(ofItem item: String) throws -> [Int] {
    let (base, stepText): (String, String?) = item.cut(at: "/").map { ($0, $1) } ?? (item, nil)
    let ends: [Int] = try base.split(separator: "..", omittingEmptySubsequences: false).map {
      try value(of: String($0), in: item)
    }
    guard let low = ends.first, let high = ends.last, ends.count <= 2, low <= high else {
      throw Failure.input("\(item.quoted) is no range of the \(noun)", remedy: "Write LOW..HIGH.")
    }
    guard let stepText else { return Array(low...high) }
    // A step starts over with each hour or day, so one that never comes round would mislead.
    guard let step = whole(stepText), (1...range.upperBound).contains(step),
      ends.count == 2 || range.contains(low + direction * step)
    else {
      throw Failure.input(
        "\(item.quoted) never repeats within the \(noun)'s range",
        remedy: "Use a smaller step, or an interval such as @every 90m.")
    }
    if ends.count == 2 { return Array(stride(from: low, through: high, by: step)) }
    let end: Int = direction > 0 ? range.upperBound : range.lowerBound
    return Array(stride(from: low, through: end, by: direction * step))
  }

  private func value(of text: String, in item: String) throws -> Int {
    let isYear: Bool = range == Self.year.range
    let number: Int? = whole(text).map { isYear && $0 < 100 ? $0 + ($0 < 70 ? 2000 : 1900) : $0 }
    if let number, range.contains(number) { return number }
    throw Failure.input(
      "\(item.quoted) is not a valid \(noun)",
      remedy: text == "*" && item.hasPrefix("*/")
        ? "Write \(range.lowerBound)\(item.dropFirst().printable)."
        : "Use a whole number from \(range.lowerBound) to \(range.upperBound).")
  }

  /// systemd prints seconds as `30.000000`.
  private func whole(_ text: String) -> Int? {
    guard noun == Self.second.noun, let (digits, fraction) = text.cut(at: ".") else {
      return text.asDigits
    }
    return fraction.asDigits == 0 ? digits.asDigits : nil
  }
}
