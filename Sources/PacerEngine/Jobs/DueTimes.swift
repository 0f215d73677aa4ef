import PacerStore
import PacerSystem
import PacerTime

/// The times of a schedule that have come since its cursor. If the schedule was edited, the time of
/// the edit is unknown, so only the times that the old and new schedules share count as due. A
/// job's first schedule starts now.
struct DueTimes {
  private let timetable: Timetable
  /// Nil unless the schedule was edited.
  private var old: Timetable?
  private var start: Instant
  private let end: Instant

  /// Two schedules may interleave for ever without meeting.
  private static let longestSearch: Int = 10_000

  /// `known` is the timetable as the store has it.
  init(of timetable: Timetable, edited known: String?, after start: Instant, in db: Transaction)
    throws
  {
    self.timetable = timetable
    self.start = start
    end = db.now
    guard known != timetable.description else { return }
    do {
      old = try known.map(Timetable.init(parsing:))
    } catch  where !error.mayPass {
      db.log.warn(
        "the old schedule cannot be read, so the new one starts now", ["error": "\(error)"])
    }
    if old == nil { self.start = max(start, end - .milliseconds(1)) }
  }

  var first: Instant? { next(after: start) }

  func last(_ count: Int) -> [Instant] {
    lookBack(from: end, to: start, for: count) {
      Array(sequence(first: $0, next: next).dropFirst())
    }
  }

  private func next(after time: Instant) -> Instant? {
    var from: Instant = time
    for _ in 0..<Self.longestSearch {
      guard let candidate = timetable.next(after: from), candidate <= end else { return nil }
      guard let old, candidate < end else { return candidate }
      let other: Instant = old.next(after: candidate - .milliseconds(1)) ?? .latest
      if other == candidate { return candidate }
      from = min(other, end) - .milliseconds(1)
    }
    return nil
  }
}
