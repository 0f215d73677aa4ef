import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// What a member logs. Each has its own reminder and its own streak.
package enum Habit: String, Choice, Storable {
  case workout, meal

  package static let noun: String = "habit"
}

package struct Habits: Feature {
  let scope: Scope

  /// False if a meal with this id was logged before.
  @discardableResult
  package func log(_ meal: Meal, by member: MemberKey, at time: Instant, id: String) throws -> Bool
  {
    try scope.activityLog.record(
      .meal, by: scope.settled(member), at: time, id: id, data: meal.json)
  }

  package func report(on member: Member) throws -> JSON {
    [
      "streaks": try scope.streaks.report(on: member),
      "badges": try scope.badges.report(on: member),
      "summary_at": try scope.summaries.next(for: member.key),
    ]
  }

  /// All that follows from a new entry in the activity log.
  func note(_ habit: Habit, by member: Member, at time: Instant) throws {
    guard member.status != .deleted else { return }
    let tally: Streaks.Tally = try scope.streaks.add(habit, by: member, at: time)
    try scope.badges.award(for: tally, of: habit, to: member.key)
    try scope.summaries.noteEntry(by: member, at: time)
  }

  func follow(zoneOf member: Member) throws {
    try scope.reminders.follow(zoneOf: member)
    try scope.streaks.follow(zoneOf: member)
    try scope.summaries.follow(zoneOf: member)
  }
}

extension Scope {
  package var habits: Habits { Habits(scope: self) }
}

extension Zone {
  /// The first instant that is no longer on `date`.
  func endOfDay(_ date: CivilDate) -> Instant { startOfDay(date.adding(days: 1)) }
}
