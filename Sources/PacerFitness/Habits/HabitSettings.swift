import PacerMembers
import PacerSystem
import PacerTime

struct HabitSettings: SectionSettings {
  static let section: String = "Habits"
  let summaryDay: Weekday
  let summaryTime: TimeOfDay
  /// A member who has logged nothing for this long gets no summary until they do.
  let summaryInactiveAfter: Span
  /// How many days cut short by travel a streak survives between two logged days.
  let travelDays: Int

  init(_ section: SettingsSection) throws {
    summaryDay = try section.value("SummaryDay", default: .monday)
    summaryTime = try section.value("SummaryTime", default: TimeOfDay(minutesSinceMidnight: 9 * 60))
    summaryInactiveAfter = try section.value(
      "SummaryInactiveAfter", default: .days(14), in: Span.days(8)...Span.days(366))
    travelDays = try section.value("TravelDays", default: 3, in: 0...14)
  }
}

extension FitnessSettings {
  var habits: HabitSettings { self[HabitSettings.self] }
}
