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
      "\(Plan.selection) WHERE member = \(member.key) AND number = \(number)", as: Plan.init
    ).map(inFull)
  }

  /// Where the member stands, without the workouts.
  package func report(on member: Member) throws -> JSON {
    guard let plan = try latest(of: member.key), let rhythm = try rhythm(of: member.key) else {
      let missing: [Intake.Question] = try scope.intakes.get(member.key).missingForStarterPlan
      return ["status": "awaiting_intake", "unanswered": missing.map(\.rawValue)]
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
      "\(Plan.selection) WHERE member = \(member) ORDER BY number DESC LIMIT 1", as: Plan.init)
  }

  func workoutsLogged(in plan: Plan, by member: MemberKey, before end: Instant) throws -> Int {
    try scope.activityLog.count(.workout, by: member, from: plan.startsAt, before: end)
  }

  /// Starts a plan at once if these answers call for another template. The first one sets the
  /// rhythm, which later ones keep.
  func match(_ intake: Intake, of member: Member) throws {
    guard let template = try scope.app.library.shelf().starter(for: intake) else { return }
    let last: Plan? = try latest(of: member.key)
    guard last?.template != template.name else { return }
    let today: CivilDate = member.zone.date(at: now)
    var days: Int = settings.plans.refreshDays
    if let rhythm = try rhythm(of: member.key) {
      if rhythm.refreshAt != nil { days = max(1, rhythm.refreshOn.dayNumber - today.dayNumber) }
    } else {
      try scheduleRefresh(of: member, on: today.adding(days: days))
    }
    let issued: JSON = try issue(
      template, level: 0, to: member.key, after: last, from: (today, now), days: days)
    try db.events.record("plan.created", member: member.key, issued)
  }

  /// Adds the member's next plan, and returns what its event says of it.
  func issue(
    _ template: PlanTemplate, level: Int, to member: MemberKey, after last: Plan?,
    from start: (on: CivilDate, at: Instant), days: Int
  ) throws -> JSON {
    let routine: Routine = scope.app.library.routines.routine(
      from: template, level: level, progression: settings.plans.progression)
    let number: Int = (last?.number ?? 0) + 1
    try db.run(
      """
      INSERT INTO pacer_plans (member, number, routine, level, starts_on, starts_at, planned)
      VALUES (\(member), \(number), \(try routine.key(in: db)), \(level), \(start.on),
        \(start.at), \(template.workoutCount(inDays: days)))
      """)
    return ["plan": number, "level": level]
  }

  private func inFull(_ plan: Plan) throws -> JSON {
    let workouts: JSON? = try db.value(
      "SELECT workouts FROM pacer_routines WHERE key = \(plan.routine)")
    return plan.summary.merging(["workouts": workouts])
  }
}

extension Intake {
  var missingForStarterPlan: [Question] {
    [gender == nil ? .gender : nil, goal == nil ? .goal : nil, location == nil ? .location : nil]
      .compactMap { (question: Question?) in question }
  }
}

extension Scope {
  package var plans: Plans { Plans(scope: self) }
}
