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
  /// Protein by body weight could crowd out everything else in a small allowance.
  private static let mostProteinShare: Double = 0.35
  private static let usualProteinShare: Double = 0.22
  private static let gramsPerKiloForGoal: Double = 1.8
  private static let gramsPerKiloOtherwise: Double = 1.4

  init(for intake: Intake, mayEatLess: Bool, settings: NutritionSettings) {
    let percent: Int =
      switch intake.goal {
      case .loseWeight where mayEatLess: 100 - settings.deficitPercent
      case .buildMuscle: 100 + settings.surplusPercent
      default: 100
      }
    let energy = Double(Self.calories(for: intake, settings, percentOfUpkeep: percent))
    let hasGoal: Bool = intake.goal != nil && intake.goal != .stayFit
    let byWeight: Double? = intake.weight.map {
      min($0, Self.heaviestCounted(for: intake, settings))
        * (hasGoal ? Self.gramsPerKiloForGoal : Self.gramsPerKiloOtherwise)
    }
    let protein: Double = min(
      byWeight ?? energy * Self.usualProteinShare / 4, energy * Self.mostProteinShare / 4
    ).rounded()
    let fat: Double = (energy * Self.fatShare / 9).rounded()
    self.init(
      calories: Int(energy), protein: Int(protein),
      carbs: Int(((energy - protein * 4 - fat * 9) / 4).rounded()), fat: Int(fat))
  }

  /// To the nearest ten, and never below the floor.
  static func calories(
    for intake: Intake, _ settings: NutritionSettings, percentOfUpkeep percent: Int = 100
  ) -> Int {
    let upkeep: Double = upkeep(of: intake) ?? usualUpkeep(for: intake.gender)
    let floor: Int = intake.gender == .female ? settings.femaleFloor : settings.floor
    return max(floor, Int((upkeep * Double(percent) / 1000).rounded()) * 10)
  }

  /// In grams, for any weight and goal at this member's height.
  static func mostProtein(for intake: Intake, _ settings: NutritionSettings) -> Double {
    heaviestCounted(for: intake, settings) * gramsPerKiloForGoal
  }

  /// The need for protein follows lean mass, which grows little beyond a healthy weight.
  private static func heaviestCounted(for intake: Intake, _ settings: NutritionSettings) -> Double {
    settings.proteinMassIndex.weight(at: intake.height ?? Double(settings.usualHeight))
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
