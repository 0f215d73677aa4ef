import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct Reminder: Record {
  let times: [TimeOfDay]
  let days: [Weekday]
  let nextAt: Instant?
}

package struct RemindersReport: Record {
  let workout: Reminder?
  let meal: Reminder?
}

struct StoredReminder {
  let item: Int64
  let habit: Habit
  let schedule: ReminderSchedule
  /// The local date and time of the next one.
  let next: CivilTime
  /// Nil while the member is deleted.
  let dueAt: Instant?
}

/// When each member has asked to be reminded to work out, or to log their meals.
package struct Reminders: Operations {
  package let scope: Scope

  /// Nil turns the reminder off.
  package func set(_ schedule: ReminderSchedule?, for habit: Habit, of member: SettledMember) throws
  {
    guard let schedule, member.status != .deleted else {
      try db.run("DELETE FROM pacer_reminders WHERE member = \(member.key) AND kind = \(habit)")
      return
    }
    try arm(schedule, for: habit, of: member, after: now)
  }

  package func report(on member: SettledMember) throws -> RemindersReport {
    let all: [StoredReminder] = try stored(where: "member = \(member.key)")
    func shown(_ habit: Habit) -> Reminder? {
      all.first { $0.habit == habit }.map {
        Reminder(times: $0.schedule.times, days: $0.schedule.days, nextAt: $0.dueAt)
      }
    }
    return RemindersReport(workout: shown(.workout), meal: shown(.meal))
  }

  func stored(where condition: SQL) throws -> [StoredReminder] {
    try db.all("SELECT rowid AS item, * FROM pacer_reminders WHERE \(condition)") { row in
      StoredReminder(
        item: try row["item"], habit: try row["kind"], schedule: try row["schedule"],
        next: CivilTime(date: try row["next_on"], time: try row["next_time"]),
        dueAt: try row["due_at"])
    }
  }

  func arm(_ schedule: ReminderSchedule, for habit: Habit, of member: Member, after time: Instant)
    throws
  {
    let next: CivilTime = schedule.first(after: time, in: member.zone)
    try db.run(
      """
      INSERT INTO pacer_reminders (member, kind, schedule, next_on, next_time, due_at)
      VALUES (\(member.key), \(habit), \(schedule), \(next.date), \(next.time),
        \(member.zone.instant(of: next)))
      ON CONFLICT DO UPDATE SET schedule = excluded.schedule, next_on = excluded.next_on,
        next_time = excluded.next_time, due_at = excluded.due_at
      """)
  }

  /// Those that stopped while the member was deleted.
  func resume(for member: Member) throws {
    let stopped: [(Habit, ReminderSchedule)] = try db.all(
      "SELECT kind, schedule FROM pacer_reminders WHERE member = \(member.key) AND due_at IS NULL")
    for (habit, schedule) in stopped { try arm(schedule, for: habit, of: member, after: now) }
  }

  /// The next reminder keeps its local date and time, so that travelling repeats none.
  func follow(zoneOf member: Member) throws {
    for reminder in try stored(where: "member = \(member.key)") {
      guard let old = reminder.dueAt else { continue }
      try scope.move(
        reminder.item, of: .reminderDue, from: old, to: member.zone.instant(of: reminder.next))
    }
  }

  func isOn(_ habit: Habit, for member: MemberKey) throws -> Bool {
    try db.exists("SELECT 1 FROM pacer_reminders WHERE member = \(member) AND kind = \(habit)")
  }

  func isDone(_ habit: Habit, by member: Member, on date: CivilDate) throws -> Bool {
    try scope.activityLog.count(
      habit, by: member.key, from: member.zone.startOfDay(date), before: member.zone.endOfDay(date))
      > 0
  }
}

extension Scope {
  package var reminders: Reminders { Reminders(scope: self) }
}
