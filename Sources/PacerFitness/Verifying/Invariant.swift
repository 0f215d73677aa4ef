import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Something that holds for every member of a sound store.
struct Invariant {
  let name: String
  /// Completes "3 members …".
  let problem: String
  /// True of a member `m` who breaks it.
  let breach: SQL
  /// Only where the store itself says what is right.
  var repair: ((Member, Scope) throws -> Void)?

  static func all(at now: Instant) -> [Invariant] { quotas + features(at: now) }

  /// The shortest period may be 27 days, and the next boundary a month after that.
  private static let longestPeriod: Span = .days(59)

  private static let periods: SQL = """
    (SELECT starts_at FROM pacer_quota_history WHERE member = m.key AND starts_at > h.starts_at
      ORDER BY starts_at LIMIT 1)
    """
  /// Where the period after the archived one `h` starts.
  private static let nextStart: SQL =
    "coalesce(\(periods), (SELECT starts_at FROM pacer_quotas WHERE member = m.key))"
  private static let archived: SQL = "FROM pacer_quota_history h WHERE h.member = m.key"

  private static var quotas: [Invariant] {
    [
      Invariant(
        name: "no-period", problem: "with no running quota period",
        breach: "NOT EXISTS (SELECT 1 FROM pacer_quotas WHERE member = m.key)"
      ) { member, scope in
        try scope.quotas.open(for: member, anchor: nil, day: nil)
        try scope.db.run(
          """
          UPDATE pacer_quotas SET starts_at = max(starts_at, coalesce(
            (SELECT max(ends_at) FROM pacer_quota_history WHERE member = \(member.key)), starts_at))
          WHERE member = \(member.key)
          """)
      },
      Invariant(
        name: "period-length", problem: "whose quota period ends before it starts, or months after",
        breach: """
          EXISTS (SELECT 1 FROM pacer_quotas WHERE member = m.key
            AND ends_at - starts_at NOT BETWEEN 1 AND \(longestPeriod))
          """
      ) { member, scope in
        let period: QuotaPeriod = try scope.quotas.period(of: member.key)
        let end: Instant = MonthAnchor(period.anchor, day: period.anchorDay, zone: member.zone)
          .periodEnd(from: period.startsAt, atLeast: scope.app.settings.quotas.shortestPeriod)
        try scope.db.run("UPDATE pacer_quotas SET ends_at = \(end) WHERE member = \(member.key)")
      },
      Invariant(
        name: "period-gap", problem: "with a gap between quota periods",
        breach: "EXISTS (SELECT 1 \(archived) AND h.ends_at < \(nextStart))"
      ) { member, scope in
        try scope.db.run(
          """
          INSERT INTO pacer_quota_history (member, starts_at, ends_at, messages, calls)
          SELECT m.key, h.ends_at, \(nextStart), 0, 0
          FROM pacer_members m JOIN pacer_quota_history h ON h.member = m.key
          WHERE m.key = \(member.key) AND h.ends_at < \(nextStart)
          """)
      },
      Invariant(
        name: "period-overlap", problem: "whose quota periods overlap",
        breach: "EXISTS (SELECT 1 \(archived) AND h.ends_at > \(nextStart))"),
      Invariant(
        name: "negative-usage", problem: "with less than no usage",
        breach:
          "EXISTS (SELECT 1 FROM pacer_quotas WHERE member = m.key AND min(messages, calls) < 0)"
      ) { member, scope in
        try scope.db.run(
          """
          UPDATE pacer_quotas SET messages = max(0, messages), calls = max(0, calls)
          WHERE member = \(member.key)
          """)
      },
    ]
  }

  private static func features(at now: Instant) -> [Invariant] {
    [
      Invariant(
        name: "done-twice", problem: "for whom a reset, refresh, renewal or summary was done twice",
        breach: """
          EXISTS (SELECT 1 FROM pacer_events WHERE member = m.key
            AND type IN ('quota.reset', 'plan.refreshed', 'subscription.renewed', 'summary.created')
            GROUP BY type, due_at HAVING count(*) > 1)
          """),
      Invariant(
        name: "subscription", problem: "whose tier and subscription disagree",
        breach: """
          (m.tier = 'freemium') = EXISTS (SELECT 1 FROM pacer_subscriptions WHERE member = m.key)
          """
      ) { try $1.subscriptions.align($0.key, with: $0.tier, at: now) },
      Invariant(
        name: "nutrition-lock", problem: "whose nutrition window would close unannounced",
        breach: """
          EXISTS (SELECT 1 FROM pacer_nutrition
            WHERE member = m.key AND expires_at > \(now) AND locks_at IS NULL)
          """
      ) {
        try $1.db.run("UPDATE pacer_nutrition SET locks_at = expires_at WHERE member = \($0.key)")
      },
      Invariant(
        name: "booking-expiry", problem: "with a pending request that would never expire",
        breach: """
          EXISTS (SELECT 1 FROM pacer_bookings
            WHERE member = m.key AND state = 'pending' AND expires_at IS NULL)
          """
      ) { member, scope in
        try scope.db.run(
          """
          UPDATE pacer_bookings SET expires_at = starts_at
          WHERE member = \(member.key) AND state = 'pending'
          """)
      },
      Invariant(
        name: "plan-rhythm", problem: "whose plan would never be refreshed",
        breach: """
          EXISTS (SELECT 1 FROM pacer_plans WHERE member = m.key)
          AND NOT EXISTS (SELECT 1 FROM pacer_plan_rhythms WHERE member = m.key)
          """
      ) { try $1.plans.scheduleRefresh(of: $0, on: $0.zone.date(at: now).adding(days: 1)) },
    ]
  }
}
