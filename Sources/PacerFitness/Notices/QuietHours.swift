import PacerStore
import PacerSystem
import PacerTime

/// The part of a member's day in which they are not disturbed: `22:00-08:00`, or `off`.
package struct QuietHours: Sendable, Equatable, StoredAsText, JSONValue {
  private let start: TimeOfDay
  private let end: TimeOfDay

  static let usual: QuietHours = QuietHours(
    start: TimeOfDay(minutesSinceMidnight: 22 * 60), end: TimeOfDay(minutesSinceMidnight: 8 * 60))

  package var description: String { start == end ? "off" : "\(start)-\(end)" }
  package var json: JSON { .string(description) }

  /// When the quiet that `time` falls in ends; nil if it falls in none.
  func end(after time: Instant, in zone: Zone) -> Instant? {
    let local: CivilTime = zone.civilTime(at: time)
    let (hasBegun, isBeforeEnd): (Bool, Bool) = (local.time >= start, local.time < end)
    guard start != end, start < end ? hasBegun && isBeforeEnd : hasBegun || isBeforeEnd else {
      return nil
    }
    let day: CivilDate = local.date.adding(days: isBeforeEnd ? 0 : 1)
    let instant: Instant = zone.instant(of: CivilTime(date: day, time: end))
    // In the second pass of a repeated hour, the end has been and gone.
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

package struct NoticeSettings: Sendable {
  let quietHours: QuietHours

  init(_ section: SettingsSection) throws {
    quietHours = try section.value("QuietHours", default: .usual)
  }
}
