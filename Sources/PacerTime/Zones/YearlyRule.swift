/// The POSIX `TZ` rule that ends a zone file, such as `EET-2EEST,M4.5.5/0,M10.5.4/24`.
struct YearlyRule: Sendable {
  fileprivate enum Day {
    /// `Mm.w.d`, where week 5 is the last.
    case weekday(Weekday, week: Int, month: Int)
    /// `Jn`, from 1, which never counts 29 February.
    case ofCommonYear(Int)
    /// `n`, from 0.
    case ofYear(Int)

    func dayNumber(in year: Int) -> Int {
      switch self {
      case .weekday(let weekday, let week, let month):
        let first = CivilDate(monthNumber: year * 12 + month - 1, day: 1)
        let days: Int = (weekday.number - first.weekday.number).modulo(7) + (week - 1) * 7
        return first.dayNumber + (days < first.daysInMonth ? days : days - 7)
      case .ofCommonYear(let day) where day >= 60:
        return CivilDate(monthNumber: year * 12 + 2, day: 1).dayNumber + day - 60
      case .ofCommonYear(let day):
        return CivilDate(monthNumber: year * 12, day: 1).dayNumber + day - 1
      case .ofYear(let day):
        return CivilDate(monthNumber: year * 12, day: 1).dayNumber + day
      }
    }
  }

  fileprivate struct Change {
    let day: Day
    /// From that day's midnight in UTC. It may lead into another day.
    let seconds: Int
    let newOffset: Int
  }

  private let standardOffset: Int
  /// None, or the start and the end of daylight saving time.
  private var changes: [Change] = []

  init?(_ text: String) {
    var cursor = TextCursor(text)
    guard cursor.skipAbbreviation(), let standard = cursor.offset() else { return nil }
    standardOffset = standard
    guard !cursor.isAtEnd else { return }
    guard cursor.skipAbbreviation() else { return nil }
    var daylight: Int = standard + 3600
    if !cursor.skip(",") {
      guard let stated = cursor.offset(), cursor.skip(",") else { return nil }
      daylight = stated
    }
    guard let start = cursor.change(from: standard, to: daylight), cursor.skip(","),
      let end = cursor.change(from: daylight, to: standard), cursor.isAtEnd
    else { return nil }
    changes = [start, end]
  }

  func period(at second: Int) -> OffsetPeriod {
    var period = OffsetPeriod(offset: standardOffset)
    guard !changes.isEmpty else { return period }
    let thisYear: Int = CivilTime(seconds: second).date.year
    for year in max(thisYear - 1, 1)...min(thisYear + 1, 9999) {
      for change in changes {
        let moment: Int = change.day.dayNumber(in: year) * 86_400 + change.seconds
        if moment > second {
          period.end = min(period.end, moment)
        } else if moment >= period.start {
          // A tie goes to the later year: that is how all-year daylight saving time is written.
          period.start = moment
          period.offset = change.newOffset
        }
      }
    }
    return period
  }
}

extension TextCursor {
  fileprivate mutating func skipAbbreviation() -> Bool {
    guard skip("<") else { return !letters().isEmpty }
    return !text { $0 != UInt8(ascii: ">") }.isEmpty && skip(">")
  }

  /// Seconds east of Greenwich. POSIX writes them with the opposite sign.
  fileprivate mutating func offset() -> Int? {
    signedSeconds(maximumHours: 24).map { -$0 }
  }

  fileprivate mutating func change(from oldOffset: Int, to newOffset: Int) -> YearlyRule.Change? {
    guard let day = day(), let time = skip("/") ? signedSeconds(maximumHours: 167) : 7200 else {
      return nil
    }
    return YearlyRule.Change(day: day, seconds: time - oldOffset, newOffset: newOffset)
  }

  private mutating func day() -> YearlyRule.Day? {
    if skip("J") { return number(in: 1...365).map { .ofCommonYear($0) } }
    guard skip("M") else { return number(in: 0...365).map { .ofYear($0) } }
    guard let month = number(in: 1...12), skip("."), let week = number(in: 1...5), skip("."),
      let weekday = number(in: 0...6)
    else { return nil }
    return .weekday(Weekday(wrapping: weekday), week: week, month: month)
  }

  private mutating func signedSeconds(maximumHours: Int) -> Int? {
    let sign: Int = sign() ?? 1
    guard let hours = number(in: 0...maximumHours),
      let minutes = skip(":") ? number(in: 0...59) : 0,
      let seconds = skip(":") ? number(in: 0...59) : 0
    else { return nil }
    return sign * (hours * 3600 + minutes * 60 + seconds)
  }

  private mutating func number(in range: ClosedRange<Int>) -> Int? {
    number(digits: 1...3).flatMap { range.contains($0) ? $0 : nil }
  }
}
