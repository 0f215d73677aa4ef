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
  /// Nobody below it is given a deficit.
  let lowMassIndex: BodyMassIndex
  /// Weight above it earns no more protein.
  let proteinMassIndex: BodyMassIndex
  /// In centimetres. It limits the protein of a member who gave no height.
  let usualHeight: Int
  let warnBefore: Span

  init(_ section: SettingsSection) throws {
    deficitPercent = try section.value("DeficitPercent", default: 20, in: 0...30)
    surplusPercent = try section.value("SurplusPercent", default: 10, in: 0...30)
    floor = try section.value("FewestCalories", default: 1500, in: 1200...3000)
    femaleFloor = try section.value("FewestCaloriesFemale", default: 1200, in: 1200...3000)
    adultAge = try section.value("AdultAge", default: 18, in: 18...25)
    lowMassIndex = try section.value("NoDeficitUnderBMI", default: 18.5, in: 18.5...25.0)
    proteinMassIndex = try section.value("ProteinUpToBMI", default: 25.0, in: 20.0...40.0)
    usualHeight = try section.value("UsualHeight", default: 175, in: 140...200)
    warnBefore = try section.value("WarnBefore", default: .days(1), in: .minutes(1)...(.days(30)))
  }
}

extension FitnessSettings {
  var nutrition: NutritionSettings { self[NutritionSettings.self] }
}
