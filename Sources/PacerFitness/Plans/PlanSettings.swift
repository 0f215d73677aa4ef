import PacerSystem
import PacerTime

package struct PlanSettings: Sendable {
  /// How many local days a plan runs.
  package let refreshDays: Int
  /// A member who has been away this long gets no new plan until they return.
  package let inactiveAfter: Span
  /// How far ahead a phone's clock may be when it reports a workout.
  package let clockTolerance: Span
  /// How far a major muscle's weekly sets may stray from the template's without a flag.
  let volumeTolerancePercent: Int
  let progression: Progression

  init(_ section: SettingsSection) throws {
    refreshDays = try section.value("RefreshDays", default: 14, in: 1...366)
    inactiveAfter = try section.value(
      "InactiveAfter", default: .days(60), in: Span.days(1)...Span.days(3660))
    clockTolerance = try section.value(
      "ClockTolerance", default: .minutes(5), in: Span.zero...Span.days(1))
    volumeTolerancePercent = try section.value("VolumeTolerancePercent", default: 15, in: 0...100)
    progression = try Progression(section)
  }
}
