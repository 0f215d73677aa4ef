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
  let explanation: String = "The next workout plan is made, at the member's midnight."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let plans: Plans = scope.plans
    let member: Member = try scope.members.get(MemberKey(rawValue: deadline.item))
    if plans.isAway(since: member.lastActiveAt, at: deadline.dueAt) {
      return try plans.pause(for: member, at: deadline.dueAt)
    }
    guard let rhythm = try plans.rhythm(of: member.key), let last = try plans.latest(of: member.key)
    else { throw Failure.work("the member has no plan to refresh") }

    // After an outage there is one refresh, into the period that is running now.
    let days: Int = scope.app.settings.plans.refreshDays
    let next: CivilDate = max(
      rhythm.firstDate(after: scope.db.now, in: member.zone, every: days),
      rhythm.refreshOn.adding(days: days))
    let startsOn: CivilDate = next.adding(days: -days)
    let startsAt: Instant =
      startsOn == rhythm.refreshOn ? deadline.dueAt : member.zone.startOfDay(startsOn)

    let logged: Int = try plans.workoutsLogged(in: last, by: member.key, before: deadline.dueAt)
    try plans.scheduleRefresh(of: member, on: next)
    func issue(_ routine: Key<Routine>, on workoutDays: [Int], level: Int) throws {
      let issued: JSON = try plans.issue(
        routine, on: workoutDays, level: level, to: member.key, after: last,
        from: (startsOn, startsAt), days: days)
      try scope.db.events.record(
        "plan.refreshed", member: member.key, dueAt: deadline.dueAt,
        issued.merging([
          "logged": logged, "planned": last.planned, "carried_on": last.kind == .coach,
        ]))
    }

    if last.kind == .coach {
      try issue(last.routine, on: plans.workouts(of: last).compactMap { $0["day"].int }, level: 0)
      return try plans.tellCoach(of: member, .planCarriedOn)
    }
    let intake: Intake = try scope.intakes.get(member.key)
    guard let template = try plans.template(for: member, answering: intake) else {
      throw Failure.work("the member has no intake to refresh their plan from")
    }
    let isSameTemplate: Bool = template.name == last.template
    let level: Int =
      isSameTemplate ? scope.app.settings.plans.progression.level(after: last, logged: logged) : 0
    let routine: Routine = try plans.routine(
      from: template, level: level, for: member, answering: intake)
    try issue(routine.key(in: scope.db), on: routine.days, level: level)
    if routine.isFlagged, !(isSameTemplate && last.isFlagged) {
      try plans.flag(last.number + 1, of: member, at: deadline.dueAt)
    }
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

  static let planCarriedOn: Notice = Notice(MessageKind("plan-carried-on")) {
    values, coach, scope in
    try scope.plans.plan(named: values, coachedBy: coach)?.kind == .coach
  }
}
