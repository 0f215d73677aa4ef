import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Archives a period's usage and starts the next.
struct QuotaReset: Rule {
  let job: JobName = "quota-reset"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_quotas", column: "ends_at")
  let rank: Int? = Rank.quota
  let explanation: String =
    "The quota resets: the period's usage is archived and the next period starts."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let member: Member = try scope.members.get(MemberKey(rawValue: deadline.item))
    let period: QuotaPeriod = try scope.quotas.period(of: member.key)
    let months: MonthAnchor = MonthAnchor(period.anchor, day: period.anchorDay, zone: member.zone)
    let db: Transaction = scope.db
    var start: Instant = deadline.dueAt
    var end: Instant = months.periodEnd(from: start, atLeast: shortestPeriod(in: scope))
    try archive(where: "member = \(member.key)", in: db)
    if end <= db.now {
      // After an outage there is one reset. The periods it missed become one empty one, so that
      // the history has no gap and usage reported late still has a place.
      start = months.boundary(atOrBefore: db.now)
      end = months.boundary(after: db.now)
      try db.run(
        """
        INSERT INTO pacer_quota_history (member, starts_at, ends_at, messages, calls)
        VALUES (\(member.key), \(deadline.dueAt), \(start), 0, 0)
        """)
    }
    try db.run(
      """
      UPDATE pacer_quotas SET starts_at = \(start), ends_at = \(end), \(Self.freshCounts),
        ends_zone = \(period.anchor == .local ? member.zone : nil)
      WHERE member = \(member.key)
      """)
    try scope.quotas.countBookedCalls(of: deadline.item...deadline.item)
  }

  func settleTogether(_ range: DeadlineRange, in scope: Scope) throws -> Bool {
    let db: Transaction = scope.db
    let shortest: Span = shortestPeriod(in: scope)
    // Only this late can a whole period have been missed.
    guard db.now < range.dueAt + shortest else { return false }
    try db.define("pacer_local_period_end", arguments: 4) { values in
      try MonthAnchor(day: Int(sqlValue: values[0]), zone: Zone(sqlValue: values[1]))
        .periodEnd(from: Instant(sqlValue: values[2]), atLeast: Span(sqlValue: values[3]))
        .milliseconds
    }
    let due: SQL = """
      ends_at = \(range.dueAt)
      AND member BETWEEN \(range.items.lowerBound) AND \(range.items.upperBound)
      """
    let zone: SQL = "(SELECT zone FROM pacer_members WHERE key = member)"
    try archive(where: due, in: db)
    try db.run(
      """
      UPDATE pacer_quotas SET starts_at = ends_at, \(Self.freshCounts),
        ends_zone = CASE anchor WHEN 'local' THEN \(zone) END,
        ends_at = CASE anchor
          WHEN 'utc' THEN \(MonthAnchor.utc.periodEnd(from: range.dueAt, atLeast: shortest))
          WHEN 'local' THEN pacer_local_period_end(anchor_day, \(zone), ends_at, \(shortest)) END
      WHERE \(due)
      """)
    try scope.quotas.countBookedCalls(of: range.items)
    return true
  }

  private static let freshCounts: SQL = "messages = 0, calls = 0, warned = 0"

  private func shortestPeriod(in scope: Scope) -> Span { scope.app.settings.quotas.shortestPeriod }

  private func archive(where due: SQL, in db: Transaction) throws {
    try db.run(
      """
      INSERT INTO pacer_quota_history (member, starts_at, ends_at, messages, calls)
      SELECT member, starts_at, ends_at, messages, calls FROM pacer_quotas WHERE \(due)
      """)
    try db.run(
      """
      INSERT INTO pacer_events (type, member, due_at, at, data)
      SELECT 'quota.reset', member, ends_at, \(db.now),
        '{"messages":' || messages || ',"calls":' || calls || '}'
      FROM pacer_quotas WHERE \(due) ORDER BY member
      """)
  }
}
