import PacerSystem

/// A week of workouts and whom it is for, as a `.plan` file gives them.
struct PlanTemplate: Sendable {
  struct Workout: Sendable {
    /// Of the plan's week, from 1.
    let day: Int
    let title: String
    var exercises: [Prescription] = []
  }

  /// An empty set admits everyone.
  struct Audience: Hashable, Sendable {
    let kind: Plan.Kind
    let location: Location
    let goals: Set<Goal>
    let genders: Set<Gender>
    let experience: Set<Experience>

    /// How many conditions it sets.
    var narrowness: Int { [goals.count, genders.count, experience.count].count { $0 > 0 } }

    func includes(_ intake: Intake) -> Bool {
      intake.location == location && goals.admits(intake.goal) && genders.admits(intake.gender)
        && experience.admits(intake.experience)
    }
  }

  /// The file's name without `.plan`.
  let name: String
  let path: String
  let title: String
  let version: Int
  let audience: Audience
  var workouts: [Workout]

  static let daysInWeek: Int = 7
}

extension Set {
  fileprivate func admits(_ answer: Element?) -> Bool { isEmpty || answer.map(contains) == true }
}
