import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Plans {
  /// The template that the member's answers and tier call for; nil before the first intake.
  func template(for member: Member, answering intake: Intake) throws -> PlanTemplate? {
    let collection: PlanCollection = try settings.planLibrary.collection()
    if let customised = collection.customised(for: intake),
      try scope.tiers.perks(of: member.tier).customisedPlan
    {
      return customised
    }
    return collection.starter(for: intake)
  }

  func routine(
    from template: PlanTemplate, level: Int, for member: Member, answering intake: Intake
  )
    throws -> Routine
  {
    let kind: Plan.Kind = template.audience.kind
    let catalogue: Catalogue = try settings.planLibrary.collection().catalogue
    let recipe = Routine.Recipe(
      template: template.name, goal: intake.goal,
      experience: kind == .customised ? intake.experience : nil,
      location: intake.location ?? .gym, injuries: intake.injuries ?? [],
      choices: try scope.swaps.choices(of: member.key), level: level,
      progression: settings.plans.progression,
      tolerancePercent: settings.plans.volumeTolerancePercent,
      owner: kind == .coach ? member.key : nil)
    return settings.planLibrary.routines.routine(for: recipe) {
      Routine(recipe, from: template, catalogue: catalogue)
    }
  }

  /// Makes the running plan agree with the member's answers, tier and choices. Another template
  /// starts a new plan; anything less changes the running one, which keeps its level.
  func align(_ member: Member) throws {
    let intake: Intake = try scope.intakes.get(member.key)
    guard
      let template = try scope.coachPlans.running(for: member.key)
        ?? template(for: member, answering: intake)
    else { return }
    guard let last = try latest(of: member.key), last.kind == template.audience.kind,
      last.kind == .coach || last.template == template.name
    else {
      return try scope.record("plan.created", about: member.key, begin(template, for: member).json)
    }
    let routine: Routine = try routine(
      from: template, level: last.level, for: member, answering: intake)
    let key: Key<Routine> = try routine.key(in: db)
    guard key != last.routine else { return }
    try db.run(
      """
      UPDATE pacer_plans SET routine = \(key)
      WHERE member = \(member.key) AND number = \(last.number)
      """)
    try scope.record("plan.revised", about: member.key, ["plan": last.number])
    if routine.isFlagged, !last.isFlagged { try flag(last.number, of: member) }
  }

  /// Starts a plan between refreshes. A member's first plan sets their refresh dates, and later
  /// plans keep to those dates.
  func begin(_ template: PlanTemplate, for member: Member) throws -> IssuedPlan {
    let last: Plan? = try latest(of: member.key)
    // After an outage, a refresh may already have issued a plan that starts later than `now`.
    let start: Instant = max(now, last?.startsAt ?? now)
    let day: CivilDate = member.zone.date(at: start)
    var days: Int = settings.plans.refreshDays
    if let rhythm = try rhythm(of: member.key) {
      if rhythm.refreshAt != nil { days = max(1, rhythm.refreshOn.dayNumber - day.dayNumber) }
    } else {
      try scheduleRefresh(of: member, on: day.adding(days: days))
    }
    let routine: Routine = try routine(
      from: template, level: 0, for: member, answering: scope.intakes.get(member.key))
    var issued: IssuedPlan = try issue(
      routine.key(in: db), on: routine.days, level: 0, to: member.key, after: last,
      from: (day, start), days: days)
    if routine.isFlagged { try flag((last?.number ?? 0) + 1, of: member) }
    issued.kind = template.audience.kind
    return issued
  }

  /// Adds the member's next plan, and returns what its event says of it.
  func issue(
    _ routine: Key<Routine>, on workoutDays: [Int], level: Int, to member: MemberKey,
    after last: Plan?, from start: (on: CivilDate, at: Instant), days: Int
  ) throws -> IssuedPlan {
    let number: Int = (last?.number ?? 0) + 1
    let week: Int = PlanTemplate.daysInWeek
    let planned: Int = workoutDays.reduce(0) { $0 + (days - $1 + week) / week }
    try db.run(
      """
      INSERT INTO pacer_plans (member, number, routine, level, starts_on, starts_at, planned)
      VALUES (\(member), \(number), \(routine), \(level), \(start.on), \(start.at), \(planned))
      """)
    return IssuedPlan(plan: number, level: level)
  }

  func flag(_ number: Int, of member: Member) throws {
    try scope.record("plan.flagged", about: member.key, ["plan": number])
    try tellCoach(of: member, .planFlagged)
  }

  func tellCoach(of member: Member, _ notice: Notice<CoachedMember>) throws {
    guard let coach = member.coach else { return }
    try scope.notify(scope.members.get(coach), of: notice, CoachedMember(member: member.id))
  }

  /// The running plan of the member whom a notice to `coach` is about, if they still coach them.
  func plan(named values: CoachedMember, coachedBy coach: Member) throws -> Plan? {
    guard let member = try values.member.flatMap(scope.members.find),
      member.coach == coach.key, member.status != .deleted
    else { return nil }
    return try latest(of: member.key)
  }
}

/// What a plan's event says of it.
struct IssuedPlan: Record {
  let plan: Int
  let level: Int
  @Omitted var kind: Plan.Kind? = nil
}

/// Whom a notice to a coach is about. Nil once they are purged.
struct CoachedMember: Record {
  let member: MemberID?
}

extension Notice<CoachedMember> {
  static let planCarriedOn: Notice = .init(MessageKind("plan-carried-on")) {
    values, coach, scope in
    try scope.plans.plan(named: values, coachedBy: coach)?.kind == .coach
  }
  static let planFlagged: Notice = .init(MessageKind("plan-flagged")) { values, coach, scope in
    try scope.plans.plan(named: values, coachedBy: coach)?.isFlagged == true
  }
}
