import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Workout plans that coaches write. A member has at most one running and one waiting.
package struct CoachPlans: Feature {
  let scope: Scope

  private static let furthestAhead: Span = .days(366)

  /// Publishes at once, unless `time` is still to come: then it replaces any plan that waits.
  package func publish(_ plan: JSON, to member: Member, at time: Instant?, by actor: Actor) throws {
    guard member.status != .deleted else {
      throw Refusal(.missing, "member_not_found", "the member has been deleted")
    }
    let template: PlanTemplate = try read(plan)
    let due: Instant = max(time ?? now, now)
    guard due <= now + Self.furthestAhead else {
      throw Failure.input("publish_at is more than a year away", remedy: "Choose an earlier time.")
    }
    try db.audit.record(
      "plan.publish", on: "workout plan", by: actor, member: member.key, after: ["publish_at": due])
    guard due > now else { return try start(template, for: member, at: now) }
    try db.run(
      """
      REPLACE INTO pacer_coach_plans (member, plan, publish_at)
      VALUES (\(member.key), \(template.written), \(due))
      """)
  }

  /// Drops the plan that waits for its time, if there is one.
  package func cancel(for member: Member, by actor: Actor) throws {
    let dropped: Int = try db.run(
      "DELETE FROM pacer_coach_plans WHERE member = \(member.key) AND publish_at IS NOT NULL")
    guard dropped > 0 else { return }
    try db.audit.record("plan.cancel", on: "workout plan", by: actor, member: member.key)
  }

  /// Hands the member back to the templates.
  package func withdraw(from member: Member, by actor: Actor) throws {
    guard try scope.plans.latest(of: member.key)?.kind == .coach else { return }
    guard try scope.intakes.get(member.key).missingForStarterPlan.isEmpty else {
      throw Refusal(.conflict, "intake_needed", "without an intake the member would have no plan")
    }
    try db.run("DELETE FROM pacer_coach_plans WHERE member = \(member.key) AND publish_at IS NULL")
    try db.audit.record("plan.withdraw", on: "workout plan", by: actor, member: member.key)
    try scope.plans.align(member, at: now)
  }

  /// Both plans as the coach wrote them, before swaps and injuries.
  package func report(on member: Member) throws -> JSON {
    let rows: [(JSON, Instant?)] = try db.all(
      "SELECT plan, publish_at FROM pacer_coach_plans WHERE member = \(member.key)")
    var report: JSON = ["running": JSON.null, "waiting": JSON.null]
    for (plan, time) in rows {
      report[time == nil ? "running" : "waiting"] =
        time == nil ? plan : plan.merging(["publish_at": time])
    }
    return report
  }

  func running(for member: MemberKey) throws -> PlanTemplate? {
    let plan: JSON? = try db.value(
      "SELECT plan FROM pacer_coach_plans WHERE member = \(member) AND publish_at IS NULL")
    return try plan.map(read)
  }

  fileprivate func read(_ plan: JSON) throws -> PlanTemplate {
    try PlanTemplate(written: plan, catalogue: scope.app.library.shelf().catalogue)
  }

  fileprivate func start(_ template: PlanTemplate, for member: Member, at time: Instant) throws {
    try db.run(
      "REPLACE INTO pacer_coach_plans (member, plan) VALUES (\(member.key), \(template.written))")
    // The coach chose these exercises, so earlier swaps must not hide them.
    try scope.swaps.revertAll(of: member.key)
    let issued: JSON = try scope.plans.begin(template, for: member, at: time)
    try db.events.record("plan.published", member: member.key, dueAt: time, issued)
    try scope.notify(member, of: .planPublished, ["plan": issued["plan"]])
  }
}

/// Starts a coach's plan at the time they set.
struct PlanPublication: Rule {
  let job: JobName = "plan-generation"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_coach_plans", column: "publish_at")
  let rank: Int? = Rank.plan
  let explanation: String = "The coach's workout plan starts, at the time that they set."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let plan: JSON? = try scope.db.value(
      "SELECT plan FROM pacer_coach_plans WHERE key = \(deadline.item)")
    try scope.db.run("DELETE FROM pacer_coach_plans WHERE key = \(deadline.item)")
    guard let plan, let member = try deadline.member.map(scope.members.get),
      member.status != .deleted
    else { return }
    try scope.coachPlans.start(scope.coachPlans.read(plan), for: member, at: deadline.dueAt)
  }
}

extension Notice {
  /// A refresh carries the plan on under a new number, so only a newer publication outdates this.
  static let planPublished: Notice = Notice(MessageKind("plan-published")) {
    values, member, scope in
    guard let announced = values["plan"].int, let running = try scope.plans.latest(of: member.key)
    else { return false }
    return try scope.db.exists(
      """
      SELECT 1 FROM pacer_plans
      WHERE member = \(member.key) AND number = \(announced) AND routine = \(running.routine)
      """)
  }
}

extension Scope {
  package var coachPlans: CoachPlans { CoachPlans(scope: self) }
}
