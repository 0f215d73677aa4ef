import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct Plans: Operations {
  enum Day {
    case workout, rest, unplanned
  }

  package let scope: Scope

  static let noPlan: Refusal = .init(.missing, "plan_not_found", "the member has no such plan")
  /// By the digest of their routine.
  private static let workoutDays: Memo<[UInt8], [Int]> = .init(capacity: 1024)

  /// With all its workouts.
  package func running(for member: SettledMember) throws -> RunningPlan {
    guard let plan = try latest(of: member.key) else { throw Self.noPlan }
    var status: PlanStatus = try report(on: member)
    status.summary = try shown(plan.summary)
    return RunningPlan(status: status, contents: try shown(contents(of: plan)))
  }

  package func plan(_ number: Int, of member: SettledMember) throws -> NumberedPlan {
    let found: SQL = "\(Plan.selection) WHERE p.member = \(member.key) AND number = \(number)"
    guard let plan = try db.first(found, as: Plan.init) else { throw Self.noPlan }
    return try NumberedPlan(summary: shown(plan.summary), contents: shown(contents(of: plan)))
  }

  func report(on member: SettledMember) throws -> PlanStatus {
    guard let plan = try latest(of: member.key), let rhythm = try rhythm(of: member.key) else {
      let missing: [Intake.Question] = try scope.intakes.get(member.key).missingForStarterPlan
      return PlanStatus(
        status: missing.isEmpty ? .generating : .awaitingIntake, unanswered: missing)
    }
    let isPaused: Bool = rhythm.refreshAt == nil
    return PlanStatus(
      status: isPaused ? .paused : .active, summary: try shown(plan.summary),
      progress: .init(
        workoutsLogged: try workoutsLogged(in: plan, by: member.key, before: .latest),
        refreshesAt: rhythm.refreshAt, refreshesOn: isPaused ? nil : rhythm.refreshOn))
  }

  /// Newest first.
  package func history(of member: SettledMember, before number: Int?, limit: Int) throws
    -> [ListedPlan]
  {
    try db.all(
      """
      \(Plan.selection) WHERE p.member = \(member.key) AND number < \(number ?? Int.max)
      ORDER BY number DESC LIMIT \(limit)
      """, as: Plan.init
    ).map { ListedPlan(id: $0.number, summary: try shown($0.summary)) }
  }

  package func intakeReport(on member: SettledMember) throws -> IntakeReport {
    IntakeReport(try scope.intakes.get(member.key), plan: try report(on: member))
  }

  package func catalogue() throws -> [ExerciseListing] {
    try settings.planLibrary.collection().catalogue.exercises.map(listing)
  }

  func latest(of member: MemberKey) throws -> Plan? {
    try db.first(
      "\(Plan.selection) WHERE p.member = \(member) ORDER BY number DESC LIMIT 1", as: Plan.init)
  }

  func workoutsLogged(in plan: Plan, by member: MemberKey, before end: Instant) throws -> Int {
    try scope.activityLog.count(.workout, by: member, from: plan.startsAt, before: end)
  }

  func contents(of plan: Plan) throws -> PlanContents {
    let contents: PlanContents? = try db.record(
      "SELECT weekly_sets, workouts FROM pacer_routines WHERE key = \(plan.routine)")
    guard let contents else { throw Self.noPlan }
    return contents
  }

  func weeklySets(of plan: Plan) throws -> Volume.Table {
    let sets: JSON? = try db.value(
      "SELECT weekly_sets FROM pacer_routines WHERE key = \(plan.routine)")
    guard let sets else { throw Self.noPlan }
    return try Volume.Table(json: sets)
  }

  /// What the plan that ran on `date` asked of the member.
  func day(_ date: CivilDate, of member: MemberKey) throws -> Day {
    let plan: (CivilDate, [UInt8])? = try db.first(
      """
      SELECT starts_on, digest FROM pacer_plans p JOIN pacer_routines ON key = routine
      WHERE p.member = \(member) AND starts_on <= \(date) ORDER BY number DESC LIMIT 1
      """)
    guard let (start, digest) = plan else { return .unplanned }
    let workoutDays: [Int] = try Self.workoutDays.value(for: digest) {
      try db.all(
        """
        SELECT json_extract(w.value, '$.day') FROM pacer_routines r, json_each(r.workouts) w
        WHERE r.digest = \(digest)
        """)
    }
    guard !workoutDays.isEmpty else { return .unplanned }
    let place: Int = (date.dayNumber - start.dayNumber) % PlanTemplate.daysInWeek + 1
    return workoutDays.contains(place) ? .workout : .rest
  }
}

extension Scope {
  package var plans: Plans { Plans(scope: self) }
}
