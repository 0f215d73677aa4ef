import PacerEngine
import PacerStore
import PacerTime

/// Ends a streak at the member's midnight. Rest days are judged one by one, because the plan may
/// change in the meantime.
struct StreakCheck: Rule {
  let job: JobName = "streaks"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_streaks", column: "check_at")
  let rank: Int? = Rank.rest
  let explanation: String =
    "A streak breaks, unless the day that ends then is logged or a rest day."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let row: (MemberKey, Habit, CivilDate)? = try scope.db.first(
      "SELECT member, kind, check_on FROM pacer_streaks WHERE rowid = \(deadline.item)")
    guard let (member, habit, date) = row else { return }
    try scope.streaks.close(date, for: habit, of: scope.members.get(member), at: deadline.dueAt)
  }
}
