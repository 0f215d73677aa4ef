import PacerEngine
import PacerStore
import PacerSystem

enum Badge: String, Choice, Storable {
  case firstWorkout = "first_workout"
  case weekStreak = "7_day_streak"
  case tenMeals = "10_meals"

  static let noun: String = "badge"

  func isEarned(by tally: Streaks.Tally, of habit: Habit) -> Bool {
    switch self {
    case .firstWorkout: habit == .workout
    case .weekStreak: tally.best >= 7
    case .tenMeals: habit == .meal && tally.total >= 10
    }
  }
}

struct Badges: Feature {
  let scope: Scope

  func award(for tally: Streaks.Tally, of habit: Habit, to member: MemberKey) throws {
    for badge in Badge.allCases where badge.isEarned(by: tally, of: habit) {
      let added: Int = try db.run(
        "INSERT INTO pacer_badges VALUES (\(member), \(badge), \(now)) ON CONFLICT DO NOTHING")
      guard added > 0 else { continue }
      try db.events.record("badge.awarded", member: member, dueAt: now, ["badge": badge])
    }
  }

  func report(on member: Member) throws -> [JSON] {
    try db.records(
      "SELECT badge, awarded_at FROM pacer_badges WHERE member = \(member.key) ORDER BY 2, 1")
  }
}

extension Scope {
  var badges: Badges { Badges(scope: self) }
}
