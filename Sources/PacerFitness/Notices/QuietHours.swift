import PacerStore
import PacerSystem
import PacerTime

/// The part of a member's day in which they are not disturbed: `22:00-08:00`, or `off`.
package struct QuietHours: Sendable, Equatable, StoredAsText, JSONText {
  private let start: TimeOfDay
  private let end: TimeOfDay

  static let usual: QuietHours = .init(
    start: TimeOfDay(minutesSinceMidnight: 22 * 60), end: TimeOfDay(minutesSinceMidnight: 8 * 60))

  package var description: String { start == end ? "off" : "\(start)-\(end)" }
  package static let schema: Schema = .string(example: "22:00-08:00")

  /// When the quiet that `time` falls in ends; nil if it falls in none.
  func end(after time: Instant, in zone: Zone) -> Instant? {
    let local: CivilTime = zone.civilTime(at: time)
    let (hasBegun, isBeforeEnd): (Bool, Bool) = (local.time >= start, local.time < end)
    let spansMidnight: Bool = start > end
    let isQuiet: Bool = spansMidnight ? hasBegun || isBeforeEnd : hasBegun && isBeforeEnd
    guard isQuiet else { return nil }
    let day: CivilDate = local.date.adding(days: isBeforeEnd ? 0 : 1)
    let instant: Instant = zone.instant(of: CivilTime(date: day, time: end))
    // When the clocks go back and repeat an hour, the end may already have passed the first time.
    return instant > time ? instant : nil
  }
}

extension QuietHours {
  package init(parsing text: String) throws {
    if ["off", "no", "none"].contains(text.folded) {
      self.init(start: .midnight, end: .midnight)
      return
    }
    let ends: [Substring] = text.replacing(" to ", with: "-").split { $0 == "-" || $0 == "–" }
    guard ends.count == 2 else {
      throw Failure.input("\(text.quoted) is not two times", remedy: "Write 22:00-08:00, or off.")
    }
    self.init(
      start: try TimeOfDay(parsing: ends[0].trimmed), end: try TimeOfDay(parsing: ends[1].trimmed))
  }
}
