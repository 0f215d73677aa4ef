import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Rule<Scope> {
  /// Sends a member the seven days before their summary day.
  static let weeklySummary: Rule = .init(
    job: "weekly-summary", table: "pacer_summaries", column: "due_at", rank: .rest,
    "The weekly summary goes out, since the member has been logging."
  ) { deadline, scope in
    // After this it is no longer news.
    let life: Span = .days(3)
    let key = MemberKey(rawValue: deadline.item)
    let row: (Instant, CivilDate)? = try scope.db.first(
      "SELECT last_logged_at, send_on FROM pacer_summaries WHERE member = \(key)")
    guard let (lastLogged, date) = row else { return }
    let member: Member = try scope.members.get(key)
    guard member.status != .deleted,
      deadline.dueAt < lastLogged + scope.app.settings.habits.summaryInactiveAfter
    else {
      try scope.db.run("UPDATE pacer_summaries SET due_at = NULL WHERE member = \(key)")
      return
    }

    let summaries: Summaries = scope.summaries
    let next: CivilDate = summaries.firstDate(
      after: max(deadline.dueAt, scope.db.now - life), from: date.adding(days: 1),
      in: member.zone)
    try scope.db.run(
      """
      UPDATE pacer_summaries
      SET send_on = \(next), due_at = \(summaries.sendTime(on: next, in: member.zone))
      WHERE member = \(key)
      """)
    let expiry: Instant = deadline.dueAt + life
    guard scope.db.now < expiry else { return }
    let week: WeekSummary = try summaries.figures(of: member, through: date.adding(days: -1))
    try scope.record("summary.created", about: key, week.json)
    try scope.notify(member, of: .weeklySummary, week, expiresAt: expiry)
  }
}

extension Notice<WeekSummary> {
  static let weeklySummary: Notice = .init(MessageKind("weekly-summary"))
}
