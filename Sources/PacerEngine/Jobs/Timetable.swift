import PacerSystem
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
}

extension Timetable: Parsable {
  /// Reads its `description`.
  package init(parsing text: String) throws {
    let words: [Substring] = text.split(separator: " ")
    schedule = try Schedule(parsing: words.dropLast().joined(separator: " "))
    zone = try Zone(parsing: String(words.last ?? ""))
  }
}
