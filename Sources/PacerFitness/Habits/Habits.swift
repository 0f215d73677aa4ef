import PacerMembers
import PacerSystem
import PacerTime

package struct HabitsReport: Record {
  let streaks: PerChoice<Habit, Streak>
  let badges: [AwardedBadge]
  let summaryAt: Instant?
}

package struct Habits: Operations {
  package let scope: Scope

  /// False if a workout with this id was logged before.
  @discardableResult
  package func logWorkout(by member: MemberKey, at time: Instant, id: String) throws -> Bool {
    try log(.workout, by: scope.settled(member), at: time, id: id, meal: nil)
  }

  /// False if a meal with this id was logged before.
  @discardableResult
  package func log(_ meal: Meal, by member: MemberKey, at time: Instant, id: String) throws -> Bool
  {
    try log(.meal, by: scope.settled(member), at: time, id: id, meal: meal)
  }

  package func report(on member: SettledMember) throws -> HabitsReport {
    HabitsReport(
      streaks: try PerChoice { try scope.streaks.report(on: $0, of: member.key) },
      badges: try scope.badges.report(on: member),
      summaryAt: try scope.summaries.next(for: member.key))
  }

  func follow(zoneOf member: Member) throws {
    try scope.streaks.follow(zoneOf: member)
    try scope.summaries.follow(zoneOf: member)
  }

  @discardableResult
  func log(_ habit: Habit, by member: SettledMember, at time: Instant, id: String, meal: Meal?)
    throws -> Bool
  {
    let isNew: Bool = try scope.activityLog.record(habit, by: member, at: time, id: id, meal: meal)
    guard isNew, member.status != .deleted else { return isNew }
    let counts: Streaks.Counts = try scope.streaks.add(habit, by: member, at: time)
    try scope.badges.award(for: counts, of: habit, to: member)
    try scope.summaries.noteEntry(by: member, at: time)
    return true
  }
}

extension Scope {
  package var habits: Habits { Habits(scope: self) }
}
