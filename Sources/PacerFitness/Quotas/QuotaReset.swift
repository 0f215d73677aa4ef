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
    let next: Range<Instant> = months.period(
      after: deadline.dueAt, settings.quotas.shortestPeriod, at: db.now)
    let (start, end): (Instant, Instant) = (next.lowerBound, next.upperBound)
    try archive(where: "member = \(member.key)")
    if start > deadline.dueAt {
      // The periods that an outage missed become one empty one, so that the history has no gap and
      // usage reported late still has a place.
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

  func settle(together range: DeadlineRange) throws {
    let shortest: Span = settings.quotas.shortestPeriod
    let due: SQL = """
      ends_at = \(range.dueAt)
      AND member BETWEEN \(range.items.lowerBound) AND \(range.items.upperBound)
      """
    let zone: SQL = "(SELECT zone FROM pacer_members WHERE key = member)"
    let next: Range<Instant> = MonthAnchor.utc.period(after: range.dueAt, shortest, at: db.now)
    func bound(_ path: KeyPath<Range<Instant>, Instant> & Sendable, _ name: SQL) throws -> SQL {
      try db.define(name.text, arguments: 5) { values in
        try MonthAnchor(day: Int(sqlValue: values[0]), zone: Zone(sqlValue: values[1])).period(
          after: Instant(sqlValue: values[2]), Span(sqlValue: values[3]),
          at: Instant(sqlValue: values[4]))[keyPath: path].milliseconds
      }
      return """
        CASE anchor WHEN 'utc' THEN \(next[keyPath: path])
          WHEN 'local' THEN \(name)(anchor_day, \(zone), ends_at, \(shortest), \(db.now)) END
        """
    }
    let mayHaveMissed: Bool = db.now >= range.dueAt + shortest
    let start: SQL = mayHaveMissed ? try bound(\.lowerBound, "pacer_period_start") : "ends_at"
    try archive(where: due)
    if mayHaveMissed {
      try db.run(
        """
        INSERT INTO pacer_quota_history (member, starts_at, ends_at, messages, calls)
        SELECT member, ends_at, \(start) AS resumes_at, 0, 0 FROM pacer_quotas
        WHERE \(due) AND resumes_at > +ends_at
        """)
    }
    try db.run(
      """
      UPDATE pacer_quotas SET starts_at = \(start), \(Self.freshCounts),
        ends_zone = CASE anchor WHEN 'local' THEN \(zone) END,
        ends_at = \(try bound(\.upperBound, "pacer_period_end"))
      WHERE \(due)
      """)
    try scope.runHooks(on: QuotaPeriodsMoved(members: range.items))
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
