import PacerMembers
import PacerSystem
import PacerTime

extension Feature {
  /// Reminders to work out or to log meals, at the member's own times.
  static let reminders: Feature = .init(
    "Reminders", settings: [ReminderSettings.self],
    tables: [OwnedTable("pacer_reminders", speaksForOwner: true)], rules: [.reminderDue],
    events: [
      EventKind("reminder.due", job: "reminders", "The {kind} reminder was due."),
      EventKind(
        "reminder.skipped", job: "reminders", "The {kind} reminder was skipped ({reason})."),
    ],
    notices: [Notice.workoutReminder, Notice.mealReminder],
    report: [ReportSection("reminders") { try $1.reminders.report(on: $0) }],
    hooks: [
      .on(MemberUndeleted.self) { try $1.reminders.resume(for: $1.members.get($0.member)) },
      .on(ZoneChanged.self) { try $1.reminders.follow(zoneOf: $0.member) },
      .on(ZoneDataChanged.self) { try $1.reminders.follow(zoneOf: $0.member) },
    ])
}

struct ReminderSettings: SectionSettings {
  /// A reminder that is later than this is dropped.
  let lateness: Span

  static let section: String = "Habits"

  init(_ section: SettingsSection) throws {
    lateness = try section.value(
      "ReminderLateness", default: .hours(1), in: Span.minutes(1)...Span.hours(12))
  }
}
