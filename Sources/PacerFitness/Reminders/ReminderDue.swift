import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Rule<Scope> {
  /// Reminds a member, unless they have done it already or the moment is long gone.
  static let reminderDue: Rule = .init(
    job: "reminders", table: "pacer_reminders", column: "due_at", rank: .rest,
    "A reminder that the member set goes out, unless they have logged that day."
  ) { deadline, scope in
    guard let key = deadline.subject,
      let reminder = try scope.reminders.stored(where: "rowid = \(deadline.item)").first
    else { return }
    let (habit, next): (Habit, CivilTime) = (reminder.habit, reminder.next)
    let member: Member = try scope.members.get(key)
    guard member.status != .deleted else {
      try scope.db.run("UPDATE pacer_reminders SET due_at = NULL WHERE rowid = \(deadline.item)")
      return
    }

    // A reminder that is late by exactly the limit still goes out.
    let life: Span = scope.app.settings[ReminderSettings.self].lateness + .milliseconds(1)
    let expiry: Instant = member.zone.instant(of: next) + life
    try scope.reminders.arm(
      reminder.schedule, for: habit, of: member, after: max(deadline.dueAt, scope.db.now - life))

    let values = ReminderValues(kind: habit, date: next.date, time: next.time)
    let isDone: Bool = try scope.reminders.isDone(habit, by: member, on: next.date)
    guard !isDone, scope.db.now < expiry else {
      return try scope.record(
        "reminder.skipped", about: key,
        values.json.merging(["reason": isDone ? "logged" : "late"]))
    }
    try scope.record("reminder.due", about: key, values.json)
    try scope.notify(
      member, of: habit == .workout ? .workoutReminder : .mealReminder, values, expiresAt: expiry)
  }
}

struct ReminderValues: Record {
  let kind: Habit
  let date: CivilDate
  let time: TimeOfDay
}

extension Notice<ReminderValues> {
  static let workoutReminder: Notice = reminder(of: .workout)
  static let mealReminder: Notice = reminder(of: .meal)

  private static func reminder(of habit: Habit) -> Notice {
    Notice(MessageKind("\(habit.rawValue)-reminder"), isTimely: true) { values, member, scope in
      try scope.reminders.isOn(habit, for: member.key)
        && !scope.reminders.isDone(habit, by: member, on: values.date)
    }
  }
}
