import PacerMembers
import PacerTime

extension Feature {
  /// Nutrition plans, and for how long each tier may open them.
  static let nutrition: Feature = .init(
    "Nutrition", settings: [NutritionSettings.self],
    tables: [
      OwnedTable("pacer_nutrition"),
      OwnedTable(
        "pacer_nutrition_plans", [.history], personal: ["note", "deficit_withheld"],
        anonymised: .changed("note = NULL, deficit_withheld = NULL")),
    ],
    backfills: [
      FeatureBackfill("nutrition-safety", format: 2) { try $1.nutrition.correctAfterUpgrade($0) }
    ],
    rules: [.nutritionNotice, .nutritionLock, .nutritionPublishing],
    events: [
      EventKind(
        "nutrition.expired", job: "nutrition-lock",
        "The nutrition plan of {generated_at} locked, since its window ended."),
      EventKind(
        "nutrition.expiring", job: "nutrition-notice",
        "Warned that the nutrition window closes at {expires_at}."),
      EventKind(
        "nutrition.flagged",
        "The nutrition plan was flagged for the coach, since its deficit is withheld ({reason})."),
      EventKind("nutrition.generated", "A nutrition plan was made."),
      EventKind(
        "nutrition.published", job: "nutrition-publish", "The coach's nutrition plan started."),
      EventKind("nutrition.refused", "Tried to open the nutrition plan, which was locked."),
      EventKind("nutrition.revised", "The nutrition plan was replaced by a safer one."),
      EventKind("nutrition.unlocked", "The nutrition plan was unlocked."),
    ],
    notices: [Notice.nutritionExpiring, Notice.nutritionPublished, Notice.nutritionFlagged],
    invariants: [
      Invariant("nutrition-lock", "whose nutrition window would close unannounced") { now in
        """
        EXISTS (SELECT 1 FROM pacer_nutrition
          WHERE member = m.key AND expires_at > \(now) AND locks_at IS NULL)
        """
      } repair: {
        let end: Instant? = try $1.nutrition.access(of: $0.key)?.expiresAt
        try $1.db.run("UPDATE pacer_nutrition SET locks_at = \(end) WHERE member = \($0.key)")
      }
    ],
    report: [ReportSection("nutrition", sharedWithCoach: true) { try $1.nutrition.report(on: $0) }],
    summary: { try $2.nutrition.flagSummary(of: $0) },
    hooks: [
      .on(TierChanged.self) { try $1.nutrition.follow($0) },
      .on(AnswersReviewed.self) { try $1.nutrition.followAnswers(of: $0.member) },
      .on(CoachAssigned.self) {
        try $1.nutrition.tellCoach(of: $0.member, $1.nutrition.flagReason(of: $0.member.key))
      },
      .on(OverridesChanged.self) { try $1.nutrition.follow($0) },
    ], terms: { _ in try MealIdeas.names() })
}
