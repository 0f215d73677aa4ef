import PacerTime

/// A schedule in a zone.
package struct Timetable: Sendable, CustomStringConvertible {
  package let schedule: Schedule
  package let zone: Zone

  package var description: String { "\(schedule) \(zone)" }
  package var inWords: String { "\(schedule.inWords) (\(zone))" }

  package init(schedule: Schedule, zone: Zone) {
    self.schedule = schedule
    self.zone = zone
  }

  package func next(after time: Instant) -> Instant? { schedule.next(after: time, in: zone) }

  package func times(after start: Instant) -> some Sequence<Instant> {
    sequence(state: start) { last in
      let following: Instant? = next(after: last)
      last = following ?? .latest
      return following
    }
  }

  /// The last `count` times after `start` and up to `end`. It looks back from the end, so a year's
  /// outage of a job that runs every second costs no more than a minute's.
  func last(_ count: Int, after start: Instant, through end: Instant) -> [Instant] {
    var window: Span = .seconds(1)
    while true {
      let from: Instant = max(start, end - window)
      let found: [Instant] = times(after: from).prefix { $0 <= end }
      if found.count >= count || from == start { return found.suffix(count) }
      window = window * 2
    }
  }
}
