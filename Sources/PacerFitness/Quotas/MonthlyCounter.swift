import PacerMembers
import PacerStore
import PacerTime

/// Counts messages or calls. Every member has a row for their running period, which holds both.
struct MonthlyCounter: Counter, Operations {
  let meter: Meter
  let member: Member
  let scope: Scope

  private var column: SQL { meter == .message ? "messages" : "calls" }

  func running() throws -> Tally { try scope.quotas.period(of: member.key).tally(of: meter) }

  func add(_ amount: Int, at time: Instant) throws -> Tally? {
    let period: QuotaPeriod = try scope.quotas.period(of: member.key)
    guard time >= period.startsAt else {
      try extendHistory(backTo: time, from: period)
      try db.run(
        """
        UPDATE pacer_quota_history SET \(column) = \(column) + \(amount)
        WHERE member = \(member.key) AND starts_at <= \(time) AND ends_at > \(time)
        """)
      return nil
    }
    try db.run(
      "UPDATE pacer_quotas SET \(column) = \(column) + \(amount) WHERE member = \(member.key)")
    return try running()
  }

  func markWarned(_ tally: Tally) throws {
    try db.run("UPDATE pacer_quotas SET warned = 1 WHERE member = \(member.key)")
  }

  /// For usage dated before the member's earliest period: adds an archived period that covers the
  /// time in between.
  private func extendHistory(backTo time: Instant, from period: QuotaPeriod) throws {
    let first: Instant =
      try db.value("SELECT min(starts_at) FROM pacer_quota_history WHERE member = \(member.key)")
      ?? period.startsAt
    guard time < first else { return }
    let months = MonthAnchor(period.anchor, day: period.anchorDay, zone: member.zone)
    try db.run(
      """
      INSERT INTO pacer_quota_history (member, starts_at, ends_at, messages, calls)
      VALUES (\(member.key), \(months.boundary(atOrBefore: time)), \(first), 0, 0)
      """)
  }
}
