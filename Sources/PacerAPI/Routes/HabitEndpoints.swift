import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

enum HabitEndpoints {
  static let all: [Endpoint] = [
    Endpoint(
      "logWorkout", .post, "/v1/members/{id}/workouts", "Report a workout", access: .member,
      body: report(of: .workout)
    ) { exchange in
      try exchange.log(.workout) { try $0.habits.logWorkout(by: $1, at: $2, id: $3) }
    },
    Endpoint(
      "logMeal", .post, "/v1/members/{id}/meals", "Report a meal", access: .member,
      body: report(of: .meal) + nutrients
    ) { exchange in
      let meal: Meal = try Meal { try exchange.value($0.rawValue) }
      return try exchange.log(.meal) { try $0.habits.log(meal, by: $1, at: $2, id: $3) }
    },
    Endpoint(
      "getHabits", .get, "/v1/members/{id}/habits", "Streaks and badges", access: .memberOrCoach
    ) {
      try $0.readMember { try $0.habits.report(on: $1) }
    },
    Endpoint(
      "getWeek", .get, "/v1/members/{id}/week", "Seven days of workouts and meals",
      access: .memberOrCoach,
      query: [.text("to", "The last local date, as 2027-01-17; today by default")]
    ) { exchange in
      try exchange.readMember { try $0.summaries.week(of: $1, through: exchange.value("to")) }
    },
    Endpoint(
      "getReminders", .get, "/v1/members/{id}/reminders", "The member's reminders", access: .member
    ) {
      try $0.readMember { try $0.reminders.report(on: $1) }
    },
    Endpoint(
      "setReminder", .put, "/v1/members/{id}/reminders/{habit}", "Set the workout or meal reminder",
      access: .member,
      body: [
        Parameter("times", .array(.string()), "Local times, such as 18:00").required,
        Parameter("days", .array(.string()), "Weekdays, such as mon; every day by default"),
      ]
    ) { exchange in
      try exchange.setReminder(
        ReminderSchedule(
          times: exchange.list("times") ?? [], days: exchange.list("days") ?? Weekday.allCases))
    },
    Endpoint(
      "removeReminder", .delete, "/v1/members/{id}/reminders/{habit}",
      "Turn the workout or meal reminder off",
      access: .member
    ) { try $0.setReminder(nil) },
  ]

  private static let nutrients: [Parameter] = Nutrient.allCases.map {
    Parameter($0.rawValue, .number, "From 0 to \($0.limit)")
  }

  private static func report(of habit: Habit) -> [Parameter] {
    [
      .text("\(habit.rawValue)_id", "Your id for it, so that a repeat does nothing").required,
      .time("at", "When it happened; now by default"),
    ]
  }
}

private struct LoggedHabit: Record {
  let isNew: Bool
  @Inline var habits: HabitsReport
}

extension Exchange {
  fileprivate func log(_ habit: Habit, record: (Scope, MemberKey, Instant, String) throws -> Bool)
    throws -> Repeatable<LoggedHabit>
  {
    try writeMember { scope, member in
      let isNew: Bool = try record(
        scope, member.key, value("at") ?? scope.db.now, required("\(habit.rawValue)_id"))
      return LoggedHabit(isNew: isNew, habits: try scope.habits.report(on: member))
    }
  }

  fileprivate func setReminder(_ schedule: ReminderSchedule?) throws -> Repeatable<RemindersReport>
  {
    try writeMember { scope, member in
      try scope.reminders.set(schedule, for: required("habit"), of: member)
      return try scope.reminders.report(on: member)
    }
  }
}
