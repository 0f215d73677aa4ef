import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Plans {
  /// The template that the member's answers and tier call for; nil before the first intake.
  func template(for member: Member, answering intake: Intake) throws -> PlanTemplate? {
    let shelf: PlanShelf = try scope.app.library.shelf()
    if let customised = shelf.customised(for: intake),
      try scope.tiers.perks(of: member.tier).customisedPlan
    {
      return customised
    }
    return shelf.starter(for: intake)
  }

  func routine(
    from template: PlanTemplate, level: Int, for member: Member, answering intake: Intake
  )
    throws -> Routine
  {
    let kind: Plan.Kind = template.audience.kind
    let catalogue: Catalogue = try scope.app.library.shelf().catalogue
    let recipe: Routine.Recipe = Routine.Recipe(
      template: template.name, goal: intake.goal,
      experience: kind == .customised ? intake.experience : nil,
      location: intake.location ?? .gym, injuries: intake.injuries ?? [],
      choices: try scope.swaps.choices(of: member.key), level: level,
      progression: settings.plans.progression,
      tolerancePercent: settings.plans.volumeTolerancePercent,
      owner: kind == .coach ? member.key : nil)
    return scope.app.library.routines.routine(for: recipe) {
      Routine(recipe, from: template, catalogue: catalogue)
    }
  }

  /// Makes the running plan agree with the member's answers, tier and choices. Another template
  /// starts a new plan; anything less changes the running one, which keeps its level.
  func align(_ member: Member, at time: Instant) throws {
    let intake: Intake = try scope.intakes.get(member.key)
    guard
      let template = try scope.coachPlans.running(for: member.key)
        ?? template(for: member, answering: intake)
    else { return }
    guard let last = try latest(of: member.key), last.kind == template.audience.kind,
      last.kind == .coach || last.template == template.name
    else {
      let issued: JSON = try begin(template, for: member, at: time)
      return try db.events.record("plan.created", member: member.key, dueAt: time, issued)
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
    try db.events.record("plan.revised", member: member.key, dueAt: time, ["plan": last.number])
    if routine.isFlagged, !last.isFlagged { try flag(last.number, of: member, at: time) }
  }

  /// Starts a plan between refreshes. The first one sets the rhythm, which later ones keep.
  func begin(_ template: PlanTemplate, for member: Member, at time: Instant) throws -> JSON {
    let last: Plan? = try latest(of: member.key)
    // After an outage, a refresh may already have skipped past `time`.
    let start: Instant = max(time, last?.startsAt ?? time)
    let day: CivilDate = member.zone.date(at: start)
    var days: Int = settings.plans.refreshDays
    if let rhythm = try rhythm(of: member.key) {
      if rhythm.refreshAt != nil { days = max(1, rhythm.refreshOn.dayNumber - day.dayNumber) }
    } else {
      try scheduleRefresh(of: member, on: day.adding(days: days))
    }
    let routine: Routine = try routine(
      from: template, level: 0, for: member, answering: scope.intakes.get(member.key))
    let issued: JSON = try issue(
      routine.key(in: db), on: routine.days, level: 0, to: member.key, after: last,
      from: (day, start), days: days)
    if routine.isFlagged { try flag((last?.number ?? 0) + 1, of: member, at: time) }
    return issued.merging(["kind": template.audience.kind])
  }

  /// Adds the member's next plan, and returns what its event says of it.
  func issue(
    _ routine: Key<Routine>, on workoutDays: [Int], level: Int, to member: MemberKey,
    after last: Plan?, from start: (on: CivilDate, at: Instant), days: Int
  ) throws -> JSON {
    let number: Int = (last?.number ?? 0) + 1
    let week: Int = PlanTemplate.daysInWeek
    let planned: Int = workoutDays.reduce(0) { $0 + (days - $1 + week) / week }
    try db.run(
      """
      INSERT INTO pacer_plans (member, number, routine, level, starts_on, starts_at, planned)
      VALUES (\(member), \(number), \(routine), \(level), \(start.on), \(start.at), \(planned))
      """)
    return ["plan": number, "level": level]
  }

  func flag(_ number: Int, of member: Member, at time: Instant) throws {
    try db.events.record("plan.flagged", member: member.key, dueAt: time, ["plan": number])
    try tellCoach(of: member, .planFlagged)
  }

  func tellCoach(of member: Member, _ notice: Notice) throws {
    guard let coach = member.coach else { return }
    try scope.notify(scope.members.get(coach), of: notice, ["member": member.id.rawValue])
  }

  /// The running plan of the member whom a notice to `coach` is about, if they still coach them.
  func plan(named values: JSON, coachedBy coach: Member) throws -> Plan? {
    guard let member = try scope.members.find(MemberID(rawValue: values["member"].plainText)),
      member.coach == coach.key, member.status != .deleted
    else { return nil }
    return try latest(of: member.key)
  }
}

extension Notice {
  static let planFlagged: Notice = Notice(MessageKind("plan-flagged")) { values, coach, scope in
    try scope.plans.plan(named: values, coachedBy: coach)?.isFlagged == true
  }
}
