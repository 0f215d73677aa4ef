import PacerSystem

/// Why a workout plan needs the coach's review.
package enum FlagReason: String, Choice {
  case minor
  case olderBeginner = "older_beginner"
  case highBMIBeginner = "high_bmi_beginner"
  case underweight
  case mainLiftsLost = "main_lifts_lost"
  case weeklySets = "weekly_sets"

  package static let noun: String = "reason for a flag"

  var holdsBack: Bool { self != .mainLiftsLost && self != .weeklySets }

  var words: String {
    switch self {
    case .minor: "it is held back for a minor"
    case .olderBeginner: "it is held back for an older beginner"
    case .highBMIBeginner: "it is held back for a beginner with a high BMI"
    case .underweight: "it is held back for a low BMI"
    case .mainLiftsLost: "injuries took a major muscle's main lifts"
    case .weeklySets: "injuries leave a major muscle short of sets"
    }
  }
}
