import PacerSystem

/// The wall-clock times that five cron fields or a calendar line select, and the instants at which
/// they run.
struct Cron: Hashable, Sendable {
  /// `MON#2` or `5L`.
  struct WeekdayOfMonth: Hashable {
    let weekday: Weekday
    /// 1 to 5, or nil for the last.
    let week: Int?

    func matches(_ date: CivilDate) -> Bool {
      guard date.weekday == weekday else { return false }
      return week.map { $0 == (date.day + 6) / 7 } ?? (date.day + 7 > date.daysInMonth)
    }
  }

  /// The rarest dates, such as a Monday 29 February, come at most 40 years apart.
  private static let searchedSeconds: Int = 100 * 366 * 86_400

  // Each list of numbers is ascending.
  var seconds: [Int] = [0]
  let minutes: [Int]
  let hours: [Int]
  let days: [Int]
  /// 1 is a month's last day.
  let daysFromEnd: [Int]
  let months: [Int]
  /// Nil for every year.
  var years: [Int]?
  let weekdays: [Int]
  let weekdaysOfMonth: [WeekdayOfMonth]
  /// Either day field starts with `*`. Otherwise it is enough for one of them to match.
  let needsBothDayFields: Bool
  /// Neither the minute nor the hour starts with `*`.
  let isFixedTime: Bool

  func next(after instant: Instant, in zone: Zone) -> Instant? {
    let second: Int? =
      isFixedTime
      ? nextFixedRun(after: instant, in: zone) : nextWildcardRun(after: instant, in: zone)
    return second.flatMap { $0 <= Instant.latest.seconds ? Instant(seconds: $0) : nil }
  }

  /// Each time runs once: when the wall clock first reaches or passes it.
  private func nextFixedRun(after instant: Instant, in zone: Zone) -> Int? {
    var wall: Int = zone.wallSeconds(at: instant)
    while let match = firstMatch(from: wall + 1) {
      let second: Int = zone.rules.firstSecond(reaching: match)
      if second > instant.seconds { return second }
      wall = match
    }
    return nil
  }

  /// Runs whenever the wall clock matches: twice in a repeated hour, never in a skipped one.
  private func nextWildcardRun(after instant: Instant, in zone: Zone) -> Int? {
    var second: Int = instant.seconds + 1
    while second - instant.seconds < Self.searchedSeconds {
      let period: OffsetPeriod = zone.rules.period(at: second)
      guard let match = firstMatch(from: second + period.offset) else { return nil }
      if match - period.offset < period.end { return match - period.offset }
      second = period.end
    }
    return nil
  }

  /// Throws if no date matches.
  func requireSomeDate(remedy: String) throws {
    guard firstMatch(from: 0) == nil else { return }
    throw Failure.input("it never runs, because no date matches it", remedy: remedy)
  }

  /// The first selected second at or after `wall`, both in wall-clock seconds.
  private func firstMatch(from wall: Int) -> Int? {
    let lastDay: Int =
      years?.last.map { CivilDate(monthNumber: $0 * 12 + 11, day: 31).dayNumber }
      ?? min((wall + Self.searchedSeconds) / 86_400, CivilDate.dayNumbers.upperBound)
    var day: Int = max(wall.floored(by: 86_400), CivilDate.dayNumbers.lowerBound)
    while day <= lastDay {
      let date = CivilDate(dayNumber: day)
      guard months.contains(date.month), years?.contains(date.year) != false else {
        day += date.daysInMonth - date.day + 1
        continue
      }
      if selectsDay(of: date), let second = secondOfDay(from: wall - day * 86_400) {
        return day * 86_400 + second
      }
      day += 1
    }
    return nil
  }

  private func selectsDay(of date: CivilDate) -> Bool {
    let byDay: Bool =
      days.contains(date.day) || daysFromEnd.contains(date.daysInMonth - date.day + 1)
    let byWeekday: Bool =
      weekdays.contains(date.weekday.number) || weekdaysOfMonth.contains { $0.matches(date) }
    return needsBothDayFields ? byDay && byWeekday : byDay || byWeekday
  }

  private func secondOfDay(from earliest: Int) -> Int? {
    for hour in hours where hour * 3600 + 3599 >= earliest {
      for minute in minutes {
        let start: Int = hour * 3600 + minute * 60
        if let second = seconds.first(where: { start + $0 >= earliest }) { return start + second }
      }
    }
    return nil
  }
}
