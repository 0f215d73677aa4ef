import PacerStore
import PacerSystem

/// Why a member may not be told to eat less than they use.
package enum DeficitBar: String, Choice, Storable {
  case minor, underweight
  /// Without age, weight and height there is no telling that the member is neither.
  case incompleteIntake = "incomplete_intake"

  package static let noun: String = "reason for no deficit"

  /// Nil if nothing bars a deficit.
  init?(for intake: Intake, _ physique: Physique, settings: NutritionSettings) {
    if physique.isYounger(than: settings.adultAge) {
      self = .minor
    } else if physique.isLighter(than: settings.lowMassIndex) {
      self = .underweight
    } else if NutritionTargets.upkeep(of: intake) == nil {
      self = .incompleteIntake
    } else {
      return nil
    }
  }

  /// Missing answers are the member's to give, and too common to trouble a coach with.
  var concernsCoach: Bool { self != .incompleteIntake }
}
