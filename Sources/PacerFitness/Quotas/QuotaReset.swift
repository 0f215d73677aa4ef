import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Rule<Scope> {
  static let quotaReset: Rule = .init(
    job: "quota-reset", table: "pacer_quotas", column: "ends_at", rank: .quota,
    "The quota resets: the period's usage is archived and the next period starts.",
    settle: { try QuotaReset(scope: $1).settle($0) },
    together: { try QuotaReset(scope: $1).settle(together: $0) })
}

/// For hooks: the running periods of some of these members have begun or moved their end.
struct QuotaPeriodsMoved {
  let members: ClosedRange<Int64>
}

/// Archives a period's usage and starts the next.
private struct QuotaReset: Operations {
  let scope: Scope

  func settle(_ deadline: Deadline) throws {
    let member: Member = try scope.members.get(MemberKey(rawValue: deadline.item))
    let period: QuotaPeriod = try scope.quotas.period(of: member.key)
    let months = MonthAnchor(period.anchor, day: period.anchorDay, zone: member.zone)
    var start: Instant = deadline.dueAt
    var end: Instant = months.periodEnd(from: start, atLeast: settings.quotas.shortestPeriod)
    try archive(where: "member = \(member.key)")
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
    try scope.runHooks(on: QuotaPeriodsMoved(members: deadline.item...deadline.item))
  }

  func settle(together range: DeadlineRange) throws -> Bool {
    let shortest: Span = settings.quotas.shortestPeriod
    // If the reset is so late that a whole period may have been missed, each member is settled
    // separately instead.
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
    try archive(where: due)
    try db.run(
      """
      UPDATE pacer_quotas SET starts_at = ends_at, \(Self.freshCounts),
        ends_zone = CASE anchor WHEN 'local' THEN \(zone) END,
        ends_at = CASE anchor
          WHEN 'utc' THEN \(MonthAnchor.utc.periodEnd(from: range.dueAt, atLeast: shortest))
          WHEN 'local' THEN pacer_local_period_end(anchor_day, \(zone), ends_at, \(shortest)) END
      WHERE \(due)
      """)
    try scope.runHooks(on: QuotaPeriodsMoved(members: range.items))
    return true
  }

  private static let freshCounts: SQL = "messages = 0, calls = 0, warned = 0"

  private func archive(where due: SQL) throws {
    try db.run(
      """
      INSERT INTO pacer_quota_history (member, starts_at, ends_at, messages, calls)
      SELECT member, starts_at, ends_at, messages, calls FROM pacer_quotas WHERE \(due)
      """)
    try db.events.record(
      "quota.reset",
      forEach: """
        member, ends_at, '{"messages":' || messages || ',"calls":' || calls || '}'
        FROM pacer_quotas WHERE \(due) ORDER BY member
        """)
  }
}
