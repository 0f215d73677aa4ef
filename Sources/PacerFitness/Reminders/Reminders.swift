import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// When each member has asked to be reminded to work out, or to log their meals.
package struct Reminders: Feature {
  let scope: Scope

  /// Nil turns the reminder off.
  package func set(_ schedule: ReminderSchedule?, for habit: Habit, of member: Member) throws {
    guard let schedule, member.status != .deleted else {
      try db.run("DELETE FROM pacer_reminders WHERE member = \(member.key) AND kind = \(habit)")
      return
    }
    try arm(schedule, for: habit, of: member, after: now)
  }

  package func report(on member: Member) throws -> JSON {
    let rows: [(Habit, ReminderSchedule, Instant?)] = try db.all(
      "SELECT kind, schedule, due_at FROM pacer_reminders WHERE member = \(member.key)")
    return .object(
      Habit.allCases.map { habit in
        let shown: JSON? = rows.first { $0.0 == habit }.map { $0.1.json.merging(["next_at": $0.2]) }
        return JSON.Field(habit.rawValue, shown)
      })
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
    let rows: [(Int64, CivilDate, TimeOfDay, Instant)] = try db.all(
      """
      SELECT rowid, next_on, next_time, due_at FROM pacer_reminders
      WHERE member = \(member.key) AND due_at IS NOT NULL
      """)
    for (item, date, time, old) in rows {
      try scope.localDeadlines.move(
        item, in: ReminderDue().deadlines, from: old,
        to: member.zone.instant(of: CivilTime(date: date, time: time)))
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
