import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Gives a member their next plan, a level up if they kept to the last one.
struct PlanRefresh: Rule {
  let job: JobName = "plan-refresh"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_plan_rhythms", column: "refresh_at")
  let rank: Int? = Rank.plan

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let plans: Plans = scope.plans
    let member: Member = try scope.members.get(MemberKey(rawValue: deadline.item))
    if plans.isAway(since: member.lastActiveAt, at: deadline.dueAt) {
      return try plans.pause(for: member, at: deadline.dueAt)
    }
    guard let rhythm = try plans.rhythm(of: member.key),
      let last = try plans.latest(of: member.key),
      let template = try scope.app.library.shelf().starter(for: scope.intakes.get(member.key))
    else { throw Failure.work("the member has no plan or no intake to refresh it from") }

    // After an outage there is one refresh, into the period that is running now.
    let days: Int = scope.app.settings.plans.refreshDays
    let next: CivilDate = max(
      rhythm.firstDate(after: scope.db.now, in: member.zone, every: days),
      rhythm.refreshOn.adding(days: days))
    let startsOn: CivilDate = next.adding(days: -days)
    let startsAt: Instant =
      startsOn == rhythm.refreshOn ? deadline.dueAt : member.zone.startOfDay(startsOn)

    let logged: Int = try plans.workoutsLogged(in: last, by: member.key, before: deadline.dueAt)
    let level: Int = scope.app.settings.plans.progression.level(after: last, logged: logged)
    let issued: JSON = try plans.issue(
      template, level: level, to: member.key, after: last, from: (startsOn, startsAt), days: days)
    try plans.scheduleRefresh(of: member, on: next)
    try scope.db.events.record(
      "plan.refreshed", member: member.key, dueAt: deadline.dueAt,
      issued.merging(["logged": logged, "planned": last.planned]))
    try scope.notify(
      member, of: .planRefreshed,
      [
        "plan": last.number + 1, "change": level > last.level ? "harder" : "same",
        "refreshes_at": member.zone.startOfDay(next),
      ])
  }
}

extension Notice {
  static let planRefreshed: Notice = Notice(MessageKind("plan-refreshed")) {
    values, member, scope in
    try scope.plans.latest(of: member.key)?.number == values["plan"].int
  }
}
