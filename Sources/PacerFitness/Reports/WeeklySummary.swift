import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Sends a member the seven days before their summary day.
struct WeeklySummary: Rule {
  let job: JobName = "weekly-summary"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_summaries", column: "due_at")
  let rank: Int? = Rank.rest
  let explanation: String = "The weekly summary goes out, since the member has been logging."

  /// After this it is no longer news.
  private static let life: Span = .days(3)

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let row: (MemberKey, Instant, CivilDate)? = try scope.db.first(
      "SELECT member, last_logged_at, send_on FROM pacer_summaries WHERE member = \(deadline.item)")
    guard let (key, lastLogged, date) = row else { return }
    let member: Member = try scope.members.get(key)
    guard member.status != .deleted,
      deadline.dueAt < lastLogged + scope.app.settings.habits.summaryInactiveAfter
    else {
      try scope.db.run("UPDATE pacer_summaries SET due_at = NULL WHERE member = \(key)")
      return
    }

    let summaries: Summaries = scope.summaries
    let next: CivilDate = summaries.firstDate(
      after: max(deadline.dueAt, scope.db.now - Self.life), from: date.adding(days: 1),
      in: member.zone)
    try scope.db.run(
      """
      UPDATE pacer_summaries
      SET send_on = \(next), due_at = \(summaries.sendTime(on: next, in: member.zone))
      WHERE member = \(key)
      """)
    let expiry: Instant = deadline.dueAt + Self.life
    guard scope.db.now < expiry else { return }
    let week: JSON = try summaries.week(of: member, through: date.adding(days: -1))
    try scope.db.events.record("summary.created", member: key, dueAt: deadline.dueAt, week)
    try scope.notify(member, of: .weeklySummary, week, expiresAt: expiry)
  }
}

extension Notice {
  static let weeklySummary: Notice = Notice(MessageKind("weekly-summary"))
}
