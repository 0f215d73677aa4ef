import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem

struct RemindersCommand: Command {
  let manual: Manual = .init(
    name: "members reminders", operands: ["MEMBER", "[HABIT=WHEN...]"],
    summary: "Show or set a member's workout and meal reminders",
    details: """
      HABIT is workout or meal. WHEN is the member's local times and weekdays, separated by commas,
      or off. With no weekday the reminder is for every day.
      """,
    examples: ["pacer members reminders layla workout=18:00,mon,wed,fri meal=off"])

  func run(_ call: Call) throws {
    let changes: [(Habit, ReminderSchedule?)] = try call.assignments(after: 1).fields.map { field in
      let text: String = field.value.plainText
      return (
        try Habit(parsing: field.name),
        text.folded == "off"
          ? nil : try locating(field.name) { try ReminderSchedule(parsing: text) }
      )
    }
    let runtime: Runtime = try call.open()
    let key: MemberKey = try runtime.member(call.operands[0], changing: !changes.isEmpty)
    let report: JSON = try runtime.write { scope in
      let member: SettledMember = try scope.settled(key)
      let before: JSON = try scope.reminders.report(on: member).json
      for (habit, schedule) in changes { try scope.reminders.set(schedule, for: habit, of: member) }
      let after: JSON = try scope.reminders.report(on: member).json
      if after != before {
        try scope.db.audit.record(
          "reminders.edit", on: "reminders", by: call.actor, about: key, before: before,
          after: after)
      }
      return after
    }
    try call.show(details: report)
  }
}
