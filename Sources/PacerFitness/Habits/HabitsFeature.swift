import PacerEngine
import PacerMembers

extension Feature {
  /// What follows from logging workouts and meals: streaks, badges and a weekly summary.
  static let habits: Feature = .init(
    "Habits", settings: [HabitSettings.self],
    tables: [
      OwnedTable("pacer_streaks"), OwnedTable("pacer_streak_days"), OwnedTable("pacer_badges"),
      OwnedTable("pacer_summaries"),
      OwnedTable("pacer_zone_changes", personal: ["old_zone", "new_zone"]),
    ],
    retention: [
      RetentionPolicy("Activity", days: 1096, atLeast: 62, table: "pacer_zone_changes", by: "at")
    ],
    rules: [.streakCheck, .weeklySummary],
    activities: [
      ActivityKind("workout") {
        try $1.habits.log(.workout, by: $0.member, at: $1.now, id: $0.id, meal: nil)
      },
      ActivityKind("meal") { report, scope in
        let meal: Meal = try Meal { try report.entry.decimal($0.rawValue) }
        try scope.habits.log(.meal, by: report.member, at: scope.now, id: report.id, meal: meal)
      },
    ],
    events: [
      EventKind("badge.awarded", "Earned the badge {badge}."),
      EventKind(
        "streak.broken", job: "streaks",
        "The {kind} streak ended at {length}, since nothing was logged on {missed_on}."),
      EventKind("streak.repaired", "A late report repaired the {kind} streak, now at {length}."),
      EventKind(
        "summary.created", job: "weekly-summary", oncePerDeadline: true,
        "The weekly summary was made."),
    ],
    notices: [Notice.weeklySummary, Notice.badgeAwarded],
    report: [ReportSection("habits", sharedWithCoach: true) { try $1.habits.report(on: $0) }],
    hooks: [
      .on(ZoneChanged.self) { change, scope in
        try scope.itineraries.note(change)
        try scope.habits.follow(zoneOf: change.member)
      },
      .on(ZoneDataChanged.self) { try $1.habits.follow(zoneOf: $0.member) },
    ])
}
