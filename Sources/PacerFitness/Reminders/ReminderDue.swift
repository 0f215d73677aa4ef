import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Reminds a member, unless they have done it already or the moment is long gone.
struct ReminderDue: Rule {
  let job: JobName = "reminders"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_reminders", column: "due_at")
  let rank: Int? = Rank.rest
  let explanation: String =
    "A reminder that the member set goes out, unless they have logged that day."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let row: (MemberKey, Habit, ReminderSchedule, CivilDate, TimeOfDay)? = try scope.db.first(
      """
      SELECT member, kind, schedule, next_on, next_time FROM pacer_reminders
      WHERE rowid = \(deadline.item)
      """)
    guard let (key, habit, schedule, date, time) = row else { return }
    let member: Member = try scope.members.get(key)
    guard member.status != .deleted else {
      try scope.db.run("UPDATE pacer_reminders SET due_at = NULL WHERE rowid = \(deadline.item)")
      return
    }

    // A reminder that is late by exactly the limit still goes out.
    let life: Span = scope.app.settings.habits.reminderLateness + .milliseconds(1)
    let expiry: Instant = member.zone.instant(of: CivilTime(date: date, time: time)) + life
    try scope.reminders.arm(
      schedule, for: habit, of: member, after: max(deadline.dueAt, scope.db.now - life))

    let values: JSON = ["kind": habit, "date": date, "time": time]
    let isDone: Bool = try scope.reminders.isDone(habit, by: member, on: date)
    guard !isDone, scope.db.now < expiry else {
      return try scope.db.events.record(
        "reminder.skipped", member: key, dueAt: deadline.dueAt,
        values.merging(["reason": isDone ? "logged" : "late"]))
    }
    try scope.db.events.record("reminder.due", member: key, dueAt: deadline.dueAt, values)
    try scope.notify(
      member, of: habit == .workout ? .workoutReminder : .mealReminder, values, expiresAt: expiry)
  }
}

extension Notice {
  static let workoutReminder: Notice = reminder(of: .workout)
  static let mealReminder: Notice = reminder(of: .meal)

  private static func reminder(of habit: Habit) -> Notice {
    Notice(MessageKind("\(habit.rawValue)-reminder"), isTimely: true) { values, member, scope in
      let date: CivilDate = try CivilDate(parsing: values["date"].plainText)
      return try scope.reminders.isOn(habit, for: member.key)
        && !scope.reminders.isDone(habit, by: member, on: date)
    }
  }
}
