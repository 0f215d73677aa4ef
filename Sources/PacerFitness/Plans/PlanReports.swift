import PacerMembers
import PacerSystem
import PacerTime

package struct PlanSummary: Record {
  let number: Int
  let kind: Plan.Kind
  var title: String
  let template: String?
  let version: Int?
  let level: Int
  let startsOn: CivilDate
  let startedAt: Instant
  let workoutsPlanned: Int
  let flagged: Bool
  let flagReasons: [FlagReason]
}

/// Where a member stands: with a running plan, or with the questions that keep them from one.
package struct PlanStatus: Record {
  enum State: String, Choice {
    case active, paused, generating
    case awaitingIntake = "awaiting_intake"

    static let noun: String = "status"
  }

  struct Progress: Record {
    let workoutsLogged: Int
    let refreshesAt: Instant?
    let refreshesOn: CivilDate?
  }

  let status: State
  @Omitted var unanswered: [Intake.Question]? = nil
  @Inline var summary: PlanSummary? = nil
  @Inline var progress: Progress? = nil
}

package struct PlannedExercise: Record {
  package enum Reason: String, Choice {
    case swap, injury
    case heldBack = "held_back"

    package static let noun: String = "reason"
  }

  @Inline package var entry: ExerciseEntry
  /// The id of the exercise that the template has here.
  package let slot: String
  package let replacedFor: Reason?
  package let locked: Bool
}

package struct PlannedWorkout: Record {
  package let day: Int
  package internal(set) var title: String
  package internal(set) var exercises: [PlannedExercise]
}

package struct PlanContents: Record {
  let weeklySets: Volume.Table
  package internal(set) var workouts: [PlannedWorkout]
}

package struct RunningPlan: Record {
  @Inline package var status: PlanStatus
  @Inline package var contents: PlanContents
}

/// Any plan that a member has had, reading as it did when they got it.
package struct NumberedPlan: Record {
  @Inline package var summary: PlanSummary
  @Inline package var contents: PlanContents
}

package struct ListedPlan: Record {
  package let id: Int
  @Inline var summary: PlanSummary
}

/// An exercise that a slot may be swapped for.
package struct Alternative: Record {
  @Inline package var exercise: ExerciseListing
  /// The days of the plan that have it already.
  package let alsoOnDays: [Int]
}

/// A member's answers, and those that each kind of plan still needs.
package struct IntakeReport: Record {
  struct IntakeAnswers: Record {
    let gender: Gender?
    let goal: Goal?
    let location: Location?
    let age: Int?
    let weightKg: Double?
    let heightCm: Double?
    let experience: Experience?
    let days: Int?
    let injuries: [Injury]?
    let activity: ActivityLevel?
  }

  let answers: IntakeAnswers
  let unansweredForStarter: [Intake.Question]
  let unansweredForCustomised: [Intake.Question]
  let plan: PlanStatus

  init(_ intake: Intake, plan: PlanStatus) {
    answers = IntakeAnswers(
      gender: intake.gender, goal: intake.goal, location: intake.location, age: intake.age,
      weightKg: intake.weight,
      heightCm: intake.height, experience: intake.experience, days: intake.days,
      injuries: intake.injuries.map { Injury.allCases.filter($0.contains) },
      activity: intake.activity)
    unansweredForStarter = intake.missingForStarterPlan
    unansweredForCustomised = intake.missingForCustomisedPlan
    self.plan = plan
  }
}
