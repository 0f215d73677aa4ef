import PacerMembers
import PacerSystem

extension Feature {
  /// Workout plans: made from a member's answers or written by their coach, and refreshed.
  static let plans: Feature = .init(
    "Plans", settings: [PlanSettings.self, PlanLibrary.self],
    tables: [
      OwnedTable(
        "pacer_intakes",
        personal: ["gender", "age", "weight_kg", "height_cm", "injuries", "experience", "goal"],
        anonymised: .changed(
          """
          gender = iif(gender IS NULL, NULL, 'unspecified'), age = NULL, weight_kg = NULL,
          height_cm = NULL, injuries = NULL
          """)),
      OwnedTable(
        "pacer_coach_plans", personal: ["plan"],
        anonymised: .changed("plan = json_set(plan, '$.title', 'Coached plan')")),
      OwnedTable(
        "pacer_routines", [.own, sharedRoutines],
        anonymised: .changed("title = iif(member IS NULL, title, 'Coached plan')")),
      OwnedTable(
        "pacer_plans", personal: ["flag_reasons"], anonymised: .changed("flag_reasons = NULL")),
      OwnedTable("pacer_plan_rhythms"), OwnedTable("pacer_plan_requests"),
      OwnedTable("pacer_plan_slots"), OwnedTable("pacer_plan_day_swaps"),
    ],
    backfills: [FeatureBackfill("plan-safety", format: 2) { try $1.plans.correctAfterUpgrade($0) }],
    rules: [.planRefresh, .planGeneration, .planPublication],
    fields: Intake.Question.allCases.map { question in
      MemberField(
        question.rawValue, or: question.headerAliases,
        likeness: question.likeness,
        .list { try $0.intake.answer(question, with: $1) })
    },
    events: [
      EventKind("intake.completed", "Completed the {intake} intake."),
      EventKind(
        "plan.created", job: "plan-generation",
        "Got {kind} workout plan {plan}, after an intake or a change of tier."),
      EventKind("plan.flagged", "Plan {plan} was flagged for the coach (reasons: {reasons})."),
      EventKind(
        "plan.paused", job: "plan-refresh",
        "Plan refreshes stopped, since the member was last active at {last_active_at}."),
      EventKind(
        "plan.published", job: "plan-generation", "The coach's workout plan {plan} started."),
      EventKind(
        "plan.refreshed", job: "plan-refresh", oncePerDeadline: true,
        "Got plan {plan} at level {level}, after logging {logged} of {planned} workouts."),
      EventKind("plan.resumed", "Plan refreshes resumed, the next on {refreshes_on}."),
      EventKind("plan.revised", "Workout plan {plan} was adjusted."),
    ],
    notices: [
      Notice.planRefreshed, Notice.planPublished, Notice.planFlagged, Notice.planCarriedOn,
    ],
    invariants: [
      Invariant("plan-rhythm", "whose plan would never be refreshed") { _ in
        """
        EXISTS (SELECT 1 FROM pacer_plans WHERE member = m.key)
          AND NOT EXISTS (SELECT 1 FROM pacer_plan_rhythms WHERE member = m.key)
        """
      } repair: {
        try $1.plans.scheduleRefresh(of: $0, on: $0.zone.date(at: $1.now).adding(days: 1))
      }
    ],
    report: [ReportSection("plan", sharedWithCoach: true) { try $1.plans.report(on: $0) }],
    summary: { try $2.plans.flagSummary(of: $0) },
    hooks: [
      .on(MemberCreated.self) { try $1.intakes.save($0.fields, of: $0.member.key) },
      .on(MemberUpdated.self) { try $1.intakes.save($0.fields, of: $0.member.key) },
      .answering(WouldUpdateChange.self) {
        try $1.intakes.areChanged(by: $0.fields.intake, of: $0.member.key)
      },
      .on(MemberRowRead.self) { row, scope in
        guard let answers: JSON = try row.entry.value("intake") else { return }
        row.fields.intake = try locating("intake") { try scope.intakes.read(answers) }
      },
      .on(TierChanged.self) { try $1.plans.scheduleGeneration(for: $0.before.key) },
      .on(CoachAssigned.self) { try $1.plans.tellNewCoach(of: $0.member) },
      .on(AgeStated.self) { try $1.plans.scheduleGeneration(for: $0.member) },
      .on(MemberUndeleted.self) { try $1.plans.scheduleGeneration(for: $0.member) },
      .on(MemberSeen.self) { try $1.plans.resume(for: $0.member) },
      .on(ZoneChanged.self) { try $1.plans.follow(zoneOf: $0.member) },
      .on(ZoneDataChanged.self) { try $1.plans.followZoneData(for: $0.member) },
    ], terms: { try $0.planLibrary.collection().terms })

  /// Routines made from templates are shared between members, so they are exported but not purged.
  private static let sharedRoutines: DataLink = DataLink {
    "key IN (SELECT routine FROM pacer_plans WHERE member = \($0.key))"
  }.exported.kept
}

extension Intake.Question {
  fileprivate var likeness: MemberField.Likeness {
    switch self {
    // Passing over an injury would give the member a plan that can hurt them.
    case .injuries: .certain
    // Heights in bare inches must stop the list, since its weights are then in pounds.
    case .height: .byLooks { $0.first?.isNumber == true }
    default: .byValues
    }
  }
}

extension MemberFields {
  package var intake: Intake {
    get { self[Intake.self] ?? Intake() }
    set { self[Intake.self] = newValue }
  }

  /// Whether they come from a pass over a whole list or table, and so are no news of the member.
  var isImported: Bool {
    get { self[ImportMark.self] != nil }
    set { self[ImportMark.self] = newValue ? ImportMark() : nil }
  }

  private struct ImportMark {}
}
