import PacerEngine
import PacerMembers
import PacerStore
import PacerTime

extension Rule<Scope> {
  /// Makes the plan that an intake or a change of tier calls for.
  static let planGeneration: Rule = .init(
    job: "plan-generation", table: "pacer_plan_requests", column: "due_at", rank: .plan,
    "The workout plan is made or adjusted, after an intake or a change of tier."
  ) { deadline, scope in
    let member: Member = try scope.members.get(MemberKey(rawValue: deadline.item))
    try scope.db.run("DELETE FROM pacer_plan_requests WHERE member = \(member.key)")
    guard member.status != .deleted else { return }
    try scope.plans.align(member)
    try scope.runHooks(on: AnswersReviewed(member: member))
  }
}

/// The member's answers or age may have changed, and their workout plan has followed.
struct AnswersReviewed {
  let member: Member
}

extension Plans {
  /// Has the member's plan made or adjusted as of now, if they have answered anything.
  func scheduleGeneration(for member: MemberKey) throws {
    try db.run(
      """
      REPLACE INTO pacer_plan_requests (member, due_at)
      SELECT member, \(now) FROM pacer_intakes WHERE member = \(member)
      """)
  }
}
