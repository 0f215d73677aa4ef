import PacerEngine
import PacerMembers
import PacerSystem
import PacerTime
import Testing

@testable import PacerFitness

extension Intake {
  static func starter(_ goal: Goal = .buildMuscle, at location: Location = .gym) -> Intake {
    var intake = Intake()
    (intake.gender, intake.goal, intake.location) = (.female, goal, location)
    return intake
  }
}

extension World {
  /// A member on a starter plan of three workouts a week.
  func joinWithPlan(_ id: String = "nour", zone: String = "Asia/Riyadh") throws -> MemberKey {
    try join(id, zone: zone) { $0.intake = .starter() }
  }

  func planReport(_ member: MemberKey) throws -> JSON {
    try app.read(member, from: store) { try $0.plans.report(on: $1).json }
  }

  func currentPlan(_ member: MemberKey) throws -> JSON {
    try app.read(member, from: store) {
      try $0.plans.latest(of: member) == nil ? .null : $0.plans.running(for: $1).json
    }
  }

  func logWorkouts(_ count: Int, by member: MemberKey) throws {
    try write { scope in
      for index in 0..<count {
        try scope.habits.logWorkout(by: member, at: scope.db.now, id: "\(scope.db.now)/\(index)")
      }
    }
  }
}
