import PacerFitness
import PacerMembers
import PacerTime

extension Person {
  struct Reminder: CustomStringConvertible {
    /// Of the day, in order.
    let minutes: [Int]
    let weekdays: [Int]
    var next: (day: Int, minute: Int) = (0, 0)

    func time(in zone: Zone) -> Instant { Almanac.time(next.minute, onDay: next.day, in: zone) }

    var description: String {
      (minutes.map(Almanac.text(ofMinute:)) + weekdays.map { Almanac.weekdays[$0] })
        .joined(separator: ",")
    }
  }

  /// One that is just an hour late still goes.
  private static let reminderLife: Span = .hours(1) + .milliseconds(1)

  mutating func set(_ new: Reminder?, for habit: Habit, after time: Instant) {
    (reminders[habit], due[.reminder(habit)]) = (nil, nil)
    guard var reminder = new else { return }
    for day in Almanac.day(of: time, in: zone)...
    where reminder.weekdays.contains(Almanac.weekday(ofDay: day)) {
      for minute in reminder.minutes where Almanac.time(minute, onDay: day, in: zone) > time {
        reminder.next = (day, minute)
        (reminders[habit], due[.reminder(habit)]) = (reminder, reminder.time(in: zone))
        return
      }
    }
  }

  mutating func remind(of habit: Habit, at time: Instant, now: Instant) {
    guard !isDeleted, let reminder = reminders[habit] else { return }
    let (day, end): (Int, Instant) = (
      reminder.next.day, reminder.time(in: zone) + Self.reminderLife
    )
    set(reminder, for: habit, after: max(time, now - Self.reminderLife))
    guard entries(of: habit, onDays: day...day).isEmpty else {
      return emit("reminder.skipped", habit, "logged", at: time)
    }
    guard now < end else { return emit("reminder.skipped", habit, "late", at: time) }
    emit("reminder.due", habit, at: time)
    tell(
      Notice(kind: "\(habit)-reminder", expiresAt: end) {
        $0.reminders[habit] != nil && $0.entries(of: habit, onDays: day...day).isEmpty
      })
  }
}
