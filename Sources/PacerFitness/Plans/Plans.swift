import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package struct Plans: Feature {
  let scope: Scope

  /// The running plan with all its workouts; nil before the first intake.
  package func current(of member: Member) throws -> JSON? {
    try latest(of: member.key).map(inFull)
  }

  /// Any plan the member has had, reading as it did when they got it.
  package func plan(_ number: Int, of member: Member) throws -> JSON? {
    try db.first(
      "\(Plan.selection) WHERE p.member = \(member.key) AND number = \(number)", as: Plan.init
    ).map(inFull)
  }

  /// Where the member stands, without the workouts.
  package func report(on member: Member) throws -> JSON {
    guard let plan = try latest(of: member.key), let rhythm = try rhythm(of: member.key) else {
      let missing: [Intake.Question] = try scope.intakes.get(member.key).missingForStarterPlan
      let status: String = missing.isEmpty ? "generating" : "awaiting_intake"
      return ["status": status, "unanswered": missing.map(\.rawValue)]
    }
    let status: JSON = ["status": rhythm.refreshAt == nil ? "paused" : "active"]
    return status.merging(plan.summary).merging([
      "workouts_logged": try workoutsLogged(in: plan, by: member.key, before: .latest),
      "refreshes_at": rhythm.refreshAt,
      "refreshes_on": rhythm.refreshAt == nil ? nil : rhythm.refreshOn,
    ])
  }

  /// False if a workout with this id was logged before.
  @discardableResult
  package func logWorkout(by member: MemberKey, at time: Instant, id: String) throws -> Bool {
    try scope.activityLog.record(.workout, by: scope.settled(member), at: time, id: id)
  }

  func latest(of member: MemberKey) throws -> Plan? {
    try db.first(
      "\(Plan.selection) WHERE p.member = \(member) ORDER BY number DESC LIMIT 1", as: Plan.init)
  }

  func workoutsLogged(in plan: Plan, by member: MemberKey, before end: Instant) throws -> Int {
    try scope.activityLog.count(.workout, by: member, from: plan.startsAt, before: end)
  }

  func workouts(of plan: Plan) throws -> [JSON] {
    let week: JSON? = try db.value(
      "SELECT workouts FROM pacer_routines WHERE key = \(plan.routine)")
    return week?.elements ?? []
  }

  private func inFull(_ plan: Plan) throws -> JSON {
    let sets: JSON? = try db.value(
      "SELECT weekly_sets FROM pacer_routines WHERE key = \(plan.routine)")
    return plan.summary.merging(["weekly_sets": sets, "workouts": try workouts(of: plan)])
  }
}

extension Scope {
  package var plans: Plans { Plans(scope: self) }
}
