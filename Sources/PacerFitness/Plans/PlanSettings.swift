import PacerMembers
import PacerSystem
import PacerTime

struct PlanSettings: SectionSettings {
  static let section: String = "Plans"
  /// How many local days a plan runs.
  let refreshDays: Int
  /// A member who has been away this long gets no new plan until they return.
  let inactiveAfter: Span
  /// How far a major muscle's weekly sets may stray from the template's without a flag.
  let volumeTolerancePercent: Int
  /// The longest rest after a substitute that has no load.
  let lightRest: Span
  let progression: Progression
  let holdingBack: HoldingBack

  init(_ section: SettingsSection) throws {
    refreshDays = try section.value("RefreshDays", default: 14, in: 1...366)
    inactiveAfter = try section.value(
      "InactiveAfter", default: .days(60), in: Span.days(1)...Span.days(3660))
    volumeTolerancePercent = try section.value("VolumeTolerancePercent", default: 15, in: 0...100)
    lightRest = try section.value(
      "LightRest", default: .minutes(1), in: Span.seconds(15)...Span.minutes(10))
    progression = try Progression(section)
    holdingBack = try HoldingBack(section)
  }
}

extension FitnessSettings {
  var plans: PlanSettings { self[PlanSettings.self] }
  var planLibrary: PlanLibrary { self[PlanLibrary.self] }
}
