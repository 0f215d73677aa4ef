extension Cron {
  var inWords: String {
    let monthNames: String? =
      months.count == 12 ? nil : months.phrases { CivilDate.monthNames[$0 - 1] }.asEnglishList
    let times: String = timesInWords
    let inYears: String = years.map { " in " + $0.phrases { "\($0)" }.asEnglishList } ?? ""
    if let days = daysInWords(of: monthNames) { return "\(times) \(days)\(inYears)" }
    let everyDay: String = times.hasPrefix("every") ? "" : " every day"
    return times + everyDay + (monthNames.map { " in \($0)" } ?? "") + inYears
  }

  private var timesInWords: String {
    guard seconds != [0] else { return minutesInWords }
    let isAlways: Bool = hours.count == 24 && minutes.count == 60
    return isAlways && secondsInWords.hasPrefix("every")
      ? secondsInWords : "\(minutesInWords) (\(secondsInWords))"
  }

  private var secondsInWords: String {
    if seconds.first == 0, let step = seconds.commonStep, step * seconds.count == 60 {
      return step == 1 ? "every second" : "every \(step) seconds"
    }
    let list: String = seconds.phrases { "\($0)" }.asEnglishList
    return "at \(seconds.count == 1 ? "second" : "seconds") \(list)"
  }

  private var minutesInWords: String {
    let times: [String] = hours.flatMap { hour in minutes.map { clock(hour, $0) } }
    guard times.count > 4, let first = times.first, let last = times.last else {
      return "at " + times.asEnglishList
    }
    if minutes.count == 1 && hours.count < 24 {
      guard let step = hours.commonStep else { return "at " + times.asEnglishList }
      return "every \(step == 1 ? "hour" : "\(step) hours") from \(first) to \(last)"
    }
    guard hours.count < 24 else { return rhythmInWords }
    guard hours.runs.count <= 2, let firstMinute = minutes.first, let lastMinute = minutes.last
    else { return "\(rhythmInWords) during hours \(hours.phrases { "\($0)" }.asEnglishList)" }
    let windows: [String] = hours.runs.map {
      "from \(clock($0.lowerBound, firstMinute)) to \(clock($0.upperBound, lastMinute))"
    }
    return "\(rhythmInWords) \(windows.asEnglishList)"
  }

  /// What happens within each selected hour.
  private var rhythmInWords: String {
    if minutes == [0] { return "every hour" }
    if minutes.first == 0, let step = minutes.commonStep, step * minutes.count == 60 {
      return step == 1 ? "every minute" : "every \(step) minutes"
    }
    let list: String = minutes.phrases { "\($0)" }.asEnglishList
    return "every hour at \(minutes.count == 1 ? "minute" : "minutes") \(list)"
  }

  /// Nil when every day is selected.
  private func daysInWords(of monthNames: String?) -> String? {
    let isAnyDay: Bool = days.count == 31
    let isAnyWeekday: Bool = weekdays.count == 7
    let isEveryDay: Bool = needsBothDayFields ? isAnyDay && isAnyWeekday : isAnyDay || isAnyWeekday
    if isEveryDay { return nil }
    let ofMonth: String = " of \(monthNames ?? "the month")"
    let dates: [String] =
      days.phrases(ordinal)
      + daysFromEnd.reversed().map { $0 == 1 ? "last day" : "\(ordinal($0))-last" }
    let onDates: String = "on the \(dates.asEnglishList)\(ofMonth)"
    if isAnyWeekday { return onDates }
    let inMonths: String = monthNames.map { " in \($0)" } ?? ""
    let onWeekdays: String = "on \(weekdaysInWords)\(weekdaysOfMonth.isEmpty ? inMonths : ofMonth)"
    if isAnyDay { return onWeekdays }
    return needsBothDayFields
      ? "\(onDates), if it falls on \(weekdaysInWords)" : "\(onDates) and \(onWeekdays)"
  }

  private var weekdaysInWords: String {
    let hasWeekend: Bool = weekdays.contains(0) && weekdays.contains(6)
    let ordered: [Int] = hasWeekend ? weekdays.dropFirst() + [7] : weekdays
    let weeks: [String] = ["first", "second", "third", "fourth", "fifth"]
    let monthly: [String] = weekdaysOfMonth.map {
      "the \($0.week.map { weeks[$0 - 1] } ?? "last") \($0.weekday.name)"
    }
    return (ordered.phrases { Weekday(wrapping: $0).name } + monthly).asEnglishList
  }

  private func clock(_ hour: Int, _ minute: Int) -> String {
    TimeOfDay(minutesSinceMidnight: hour * 60 + minute).description
  }

  private func ordinal(_ day: Int) -> String {
    switch day {
    case 1, 21, 31: "\(day)st"
    case 2, 22: "\(day)nd"
    case 3, 23: "\(day)rd"
    default: "\(day)th"
    }
  }
}

extension [Int] {
  /// The distance between neighbours, if it is always the same.
  fileprivate var commonStep: Int? {
    let steps = Set<Int>(zip(self, dropFirst()).map { $1 - $0 })
    return steps.count == 1 ? steps.first : nil
  }

  /// The stretches of consecutive numbers.
  fileprivate var runs: [ClosedRange<Int>] {
    reduce(into: []) { runs, number in
      if let last = runs.last, last.upperBound + 1 == number {
        runs[runs.count - 1] = last.lowerBound...number
      } else {
        runs.append(number...number)
      }
    }
  }

  /// Each number by its name, with three or more in a row as `first to last`.
  fileprivate func phrases(_ name: (Int) -> String) -> [String] {
    runs.flatMap {
      $0.count < 3 ? $0.map(name) : ["\(name($0.lowerBound)) to \(name($0.upperBound))"]
    }
  }
}
