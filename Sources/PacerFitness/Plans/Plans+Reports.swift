import PacerEngine
import PacerStore
import PacerSystem

extension Plans {
  static let noPlan: Refusal = Refusal(.missing, "plan_not_found", "the member has no such plan")

  /// The running plan with where the member stands in it, or else the plan of this number.
  package func show(_ number: Int? = nil, of member: Member) throws -> JSON {
    let found: JSON? =
      if let number { try plan(number, of: member) } else {
        try current(of: member).map { try report(on: member).merging($0) }
      }
    guard let found else { throw Self.noPlan }
    return found
  }

  /// Newest first, without their workouts.
  package func history(of member: Member, before number: Int?, limit: Int) throws -> [JSON] {
    try db.all(
      """
      \(Plan.selection) WHERE p.member = \(member.key) AND number < \(number ?? Int.max)
      ORDER BY number DESC LIMIT \(limit)
      """, as: Plan.init
    ).map { (["id": $0.number] as JSON).merging($0.summary) }
  }

  /// The members of this coach whose running plan is flagged, by id.
  package func flagged(for coach: MemberKey, after id: String?, limit: Int) throws -> [JSON] {
    try db.records(
      """
      SELECT m.id, m.name, p.number AS plan, r.weekly_sets AS "weekly_sets:json"
      FROM pacer_members m
      JOIN pacer_plans p ON p.member = m.key
        AND p.number = (SELECT max(number) FROM pacer_plans WHERE member = m.key)
      JOIN pacer_routines r ON r.key = p.routine
      WHERE m.coach = \(coach) AND m.status = 'active' AND r.flagged AND m.id > \(id ?? "")
      ORDER BY m.id LIMIT \(limit)
      """)
  }

  /// The member's answers, and those that each kind of plan still needs.
  package func intakeReport(on member: Member) throws -> JSON {
    let intake: Intake = try scope.intakes.get(member.key)
    return [
      "answers": intake, "unanswered_for_starter": intake.missingForStarterPlan.map(\.rawValue),
      "unanswered_for_customised": intake.missingForCustomisedPlan.map(\.rawValue),
      "plan": try report(on: member),
    ]
  }

  package func catalogue() throws -> [JSON] {
    try scope.app.library.shelf().catalogue.exercises.map(\.json)
  }
}
