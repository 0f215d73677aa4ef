import PacerSystem
import PacerTime

package struct HabitSettings: Sendable {
  /// A reminder that is later than this is dropped.
  let reminderLateness: Span
  let summaryDay: Weekday
  let summaryTime: TimeOfDay
  /// A member who has logged nothing for this long gets no summary until they do.
  let summaryInactiveAfter: Span

  init(_ section: SettingsSection) throws {
    reminderLateness = try section.value(
      "ReminderLateness", default: .hours(1), in: Span.minutes(1)...Span.hours(12))
    summaryDay = try section.value("SummaryDay", default: .monday)
    summaryTime = try section.value("SummaryTime", default: TimeOfDay(minutesSinceMidnight: 9 * 60))
    summaryInactiveAfter = try section.value(
      "SummaryInactiveAfter", default: .days(14), in: Span.days(8)...Span.days(366))
  }
}
