import PacerStore
import PacerSystem

/// A day's calories, and its macros in grams.
package struct NutritionTargets: Record, Equatable {
  package let calories: Int
  package let proteinG: Int
  package let carbsG: Int
  package let fatG: Int

  package init(calories: Int, protein: Int, carbs: Int, fat: Int) {
    (self.calories, proteinG, carbsG, fatG) = (calories, protein, carbs, fat)
  }
}

extension NutritionTargets {
  private static let fatShare: Double = 0.28
  /// Protein by body weight would crowd out everything else for someone very heavy.
  private static let mostProteinShare: Double = 0.35
  private static let usualProteinShare: Double = 0.22

  init(for intake: Intake, settings: NutritionSettings) {
    let upkeep: Double = Self.upkeep(of: intake) ?? Self.usualUpkeep(for: intake.gender)
    // Without an age there is no telling that the member is not a child.
    let mayEatLess: Bool = intake.age ?? 0 >= settings.adultAge
    let percent: Int =
      switch intake.goal {
      case .loseWeight where mayEatLess: 100 - settings.deficitPercent
      case .buildMuscle: 100 + settings.surplusPercent
      default: 100
      }
    let floor: Int = intake.gender == .female ? settings.femaleFloor : settings.floor
    let energy: Double = max(Double(floor), (upkeep * Double(percent) / 1000).rounded() * 10)
    let gramsPerKilo: Double = intake.goal == nil || intake.goal == .stayFit ? 1.4 : 1.8
    let protein: Double = min(
      intake.weight.map { $0 * gramsPerKilo } ?? energy * Self.usualProteinShare / 4,
      energy * Self.mostProteinShare / 4
    ).rounded()
    let fat: Double = (energy * Self.fatShare / 9).rounded()
    self.init(
      calories: Int(energy), protein: Int(protein),
      carbs: Int(((energy - protein * 4 - fat * 9) / 4).rounded()), fat: Int(fat))
  }

  /// Mifflin-St Jeor's resting energy, times an activity factor. Nil without a full intake.
  static func upkeep(of intake: Intake) -> Double? {
    guard let age = intake.age, let weight = intake.weight, let height = intake.height else {
      return nil
    }
    let offset: Double = intake.gender == .male ? 5 : intake.gender == .female ? -161 : -78
    let resting: Double = 10 * weight + 6.25 * height - 5 * Double(age) + offset
    let factor: Double =
      switch intake.activity ?? (intake.days ?? 0 > 3 ? .moderate : .light) {
      case .sedentary: 1.2
      case .light: 1.375
      case .moderate: 1.55
      case .active: 1.725
      case .veryActive: 1.9
      }
    return (resting * factor).clamped(to: 0...10_000)
  }

  private static func usualUpkeep(for gender: Gender?) -> Double {
    gender == .male ? 2500 : gender == .female ? 2000 : 2200
  }
}
