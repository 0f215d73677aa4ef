import PacerMembers
import PacerStore
import PacerTime

extension Quotas {
  /// `ShortestPeriod` may be set to 27 days, and the next boundary can fall a month after that.
  private static let longestPeriod: Span = .days(59)

  private static let periods: SQL = """
    (SELECT starts_at FROM pacer_quota_history WHERE member = m.key AND starts_at > h.starts_at
      ORDER BY starts_at LIMIT 1)
    """
  /// Where the period after the archived one `h` starts.
  private static let nextStart: SQL =
    "coalesce(\(periods), (SELECT starts_at FROM pacer_quotas WHERE member = m.key))"
  private static let archived: SQL = "FROM pacer_quota_history h WHERE h.member = m.key"
  private static let metered: SQL = "FROM pacer_meter_periods p WHERE p.member = m.key"

  static var invariants: [Invariant] {
    [
      Invariant(
        "no-period", "with no running quota period",
        breach: { _ in
          "NOT EXISTS (SELECT 1 FROM pacer_quotas WHERE member = m.key)"
        }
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
        "period-length", "whose quota period ends before it starts, or months after",
        breach: { _ in
          """
          EXISTS (SELECT 1 FROM pacer_quotas WHERE member = m.key
            AND ends_at - starts_at NOT BETWEEN 1 AND \(longestPeriod))
          """
        }
      ) { member, scope in
        let period: QuotaPeriod = try scope.quotas.period(of: member.key)
        let end: Instant = MonthAnchor(period.anchor, day: period.anchorDay, zone: member.zone)
          .periodEnd(from: period.startsAt, atLeast: scope.app.settings.quotas.shortestPeriod)
        try scope.db.run("UPDATE pacer_quotas SET ends_at = \(end) WHERE member = \(member.key)")
      },
      Invariant(
        "period-gap", "with a gap between quota periods",
        breach: { _ in
          "EXISTS (SELECT 1 \(archived) AND h.ends_at < \(nextStart))"
        }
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
        "period-overlap", "whose quota periods overlap",
        breach: { _ in
          """
          (EXISTS (SELECT 1 \(archived) AND h.ends_at > \(nextStart))
            OR EXISTS (SELECT 1 \(metered) AND p.starts_at < (SELECT max(ends_at)
              FROM pacer_meter_periods
              WHERE member = m.key AND meter = p.meter AND ends_at < p.ends_at)))
          """
        }),
      Invariant("meter-reset", "with a meter whose period would end unannounced") { now in
        "EXISTS (SELECT 1 \(metered) AND p.ends_at > \(now) AND p.resets_at IS NOT p.ends_at)"
      } repair: { member, scope in
        try scope.db.run(
          """
          UPDATE pacer_meter_periods SET resets_at = ends_at
          WHERE member = \(member.key) AND ends_at > \(scope.now)
          """)
      },
      Invariant(
        "negative-usage", "with less than no usage",
        breach: { _ in
          """
          (EXISTS (SELECT 1 FROM pacer_quotas WHERE member = m.key AND min(messages, calls) < 0)
            OR EXISTS (SELECT 1 \(metered) AND p.used < 0))
          """
        }
      ) { member, scope in
        try scope.db.run(
          """
          UPDATE pacer_quotas SET messages = max(0, messages), calls = max(0, calls)
          WHERE member = \(member.key)
          """)
        try scope.db.run(
          "UPDATE pacer_meter_periods SET used = 0 WHERE member = \(member.key) AND used < 0")
      },
    ]
  }
}
