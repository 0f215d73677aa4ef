import PacerMembers
import PacerSystem
import PacerTime

struct NutritionSettings: SectionSettings {
  static let section: String = "Nutrition"
  let deficitPercent: Int
  let surplusPercent: Int
  /// The fewest calories a day that are ever suggested.
  let floor: Int
  let femaleFloor: Int
  let adultAge: Int
  let warnBefore: Span

  init(_ section: SettingsSection) throws {
    deficitPercent = try section.value("DeficitPercent", default: 20, in: 0...30)
    surplusPercent = try section.value("SurplusPercent", default: 10, in: 0...30)
    floor = try section.value("FewestCalories", default: 1500, in: 1200...3000)
    femaleFloor = try section.value("FewestCaloriesFemale", default: 1200, in: 1200...3000)
    adultAge = try section.value("AdultAge", default: 18, in: 18...25)
    warnBefore = try section.value("WarnBefore", default: .days(1), in: .minutes(1)...(.days(30)))
  }
}

extension FitnessSettings {
  var nutrition: NutritionSettings { self[NutritionSettings.self] }
}
