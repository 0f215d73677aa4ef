import PacerEngine
import PacerStore
import PacerTime

/// Makes the plan that an intake or a change of tier calls for.
struct PlanGeneration: Rule {
  let job: JobName = "plan-generation"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_plan_requests", column: "due_at")
  let rank: Int? = Rank.plan
  let explanation: String =
    "The workout plan is made or adjusted, after an intake or a change of tier."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let member: Member = try scope.members.get(MemberKey(rawValue: deadline.item))
    try scope.db.run("DELETE FROM pacer_plan_requests WHERE member = \(member.key)")
    if member.status != .deleted { try scope.plans.align(member, at: deadline.dueAt) }
  }
}

extension Plans {
  /// Has the member's plan made or adjusted as of `time`, if they have answered anything.
  func request(for member: MemberKey, at time: Instant) throws {
    try db.run(
      """
      REPLACE INTO pacer_plan_requests (member, due_at)
      SELECT member, \(time) FROM pacer_intakes WHERE member = \(member)
      """)
  }
}
