import PacerFitness
import PacerSystem

extension Story {
  static let habits: [Scene] = [
    Scene("2027-02-01T10:00Z", "Omar asks for a workout reminder on Tuesdays at 18:00") {
      try $0.act(as: "omar") {
        try $0.reminders.set(
          ReminderSchedule(parsing: "18:00 tue"), for: .workout, of: $0.settled($1))
      }
    }
  ]
}
