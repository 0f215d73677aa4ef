/// What a calendar and a clock on the wall show. It takes a `Zone` to make it an `Instant`.
package struct CivilTime: Hashable, Comparable, Sendable, CustomStringConvertible {
  package let date: CivilDate
  package let time: TimeOfDay

  package init(date: CivilDate, time: TimeOfDay) {
    self.date = date
    self.time = time
  }

  package init(seconds: Int) {
    date = CivilDate(dayNumber: seconds.floored(by: 86_400))
    time = TimeOfDay(secondsSinceMidnight: seconds)
  }

  /// Seconds since the same wall showed 1970-01-01 00:00, had its clock never been changed.
  var seconds: Int { date.dayNumber * 86_400 + time.secondsSinceMidnight }

  package var description: String { "\(date) \(time)" }

  package static func < (left: CivilTime, right: CivilTime) -> Bool { left.seconds < right.seconds }
}
