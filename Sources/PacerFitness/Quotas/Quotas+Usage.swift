import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Quotas {
  /// Takes one from the quota or refuses. A repeated `idempotencyKey` gets its first answer again.
  package func use(_ usage: Usage, by key: MemberKey, idempotencyKey: String? = nil) throws -> JSON
  {
    let member: Member = try scope.settled(key)
    try member.requireConsent()
    if let idempotencyKey, let receipt = try receipt(idempotencyKey, of: key, for: usage) {
      return receipt
    }
    let period: QuotaPeriod = try period(of: key)
    let limit: Int? = try limit(on: usage, for: member)
    if let limit, period.used(usage) >= limit {
      throw try refusal(of: usage, limit: limit, period: period, member: member)
    }
    let isWarning: Bool = try count(1, of: usage, in: period, for: member, at: now)
    return try issueReceipt(for: usage, to: member, isWarning: isWarning, keptAs: idempotencyKey)
  }

  /// Counts usage that has already happened, in the period that contains its time. Never refuses.
  /// A repeated `idempotencyKey` counts nothing, even if it first came through `use`.
  package func record(
    _ amount: Int, of usage: Usage, by key: MemberKey, at time: Instant,
    idempotencyKey: String? = nil
  ) throws {
    let member: Member = try scope.settled(key)
    if let idempotencyKey, try receipt(idempotencyKey, of: key, for: usage) != nil { return }
    let period: QuotaPeriod = try period(of: key)
    var isWarning: Bool = false
    if time < period.startsAt {
      try extendHistory(of: member, backTo: time, from: period)
      try db.run(
        """
        UPDATE pacer_quota_history SET \(usage.column) = \(usage.column) + \(amount)
        WHERE member = \(key) AND starts_at <= \(time) AND ends_at > \(time)
        """)
      try scope.members.noteActivity(of: member, at: time)
    } else {
      isWarning = try count(amount, of: usage, in: period, for: member, at: min(time, now))
    }
    guard let idempotencyKey else { return }
    try issueReceipt(for: usage, to: member, isWarning: isWarning, keptAs: idempotencyKey)
  }

  /// Usage from before the member's first period gets one that leads up to it.
  private func extendHistory(of member: Member, backTo time: Instant, from period: QuotaPeriod)
    throws
  {
    let first: Instant =
      try db.value("SELECT min(starts_at) FROM pacer_quota_history WHERE member = \(member.key)")
      ?? period.startsAt
    guard time < first else { return }
    let months: MonthAnchor = MonthAnchor(period.anchor, day: period.anchorDay, zone: member.zone)
    try db.run(
      """
      INSERT INTO pacer_quota_history (member, starts_at, ends_at, messages, calls)
      VALUES (\(member.key), \(months.boundary(atOrBefore: time)), \(first), 0, 0)
      """)
  }

  @discardableResult
  private func issueReceipt(
    for usage: Usage, to member: Member, isWarning: Bool, keptAs idempotencyKey: String?
  ) throws -> JSON {
    let period: QuotaPeriod = try period(of: member.key)
    let receipt: JSON = JSON.object([.init("kind", usage), .init("warning", isWarning)])
      .merging(Self.balance(period.used(usage), of: try limit(on: usage, for: member)))
      .merging(Self.reset(of: period, for: member))
    if let idempotencyKey {
      try db.run(
        """
        INSERT INTO pacer_usage_receipts (member, key, kind, at, receipt)
        VALUES (\(member.key), \(idempotencyKey), \(usage), \(now), \(receipt))
        """)
    }
    return receipt
  }

  /// Returns whether this was what brought the period's one warning.
  @discardableResult
  private func count(
    _ amount: Int, of usage: Usage, in period: QuotaPeriod, for member: Member, at time: Instant
  ) throws -> Bool {
    try db.run(
      """
      UPDATE pacer_quotas SET \(usage.column) = \(usage.column) + \(amount)
      WHERE member = \(member.key)
      """)
    try scope.members.noteActivity(of: member, at: time)
    let used: Int = period.used(usage).clamped(to: 0...Int(Int32.max)) + amount
    // A last call is not worth the warning that the member's messages may yet need.
    guard !period.isWarned, let limit = try limit(on: usage, for: member),
      used * 100 / settings.quotas.warningPercent >= limit, usage == .message || used < limit
    else { return false }
    let values: JSON = ["kind": usage, "used": used, "limit": limit, "resets_at": period.endsAt]
    try db.run("UPDATE pacer_quotas SET warned = 1 WHERE member = \(member.key)")
    try db.events.record("quota.warning", member: member.key, dueAt: now, values)
    let notice: Notice = usage == .message ? .messageQuotaWarning : .callQuotaWarning
    try scope.notify(member, of: notice, values, expiresAt: period.endsAt)
    return true
  }

  private func receipt(_ key: String, of member: MemberKey, for usage: Usage) throws -> JSON? {
    let earlier: (Usage, JSON)? = try db.first(
      "SELECT kind, receipt FROM pacer_usage_receipts WHERE member = \(member) AND key = \(key)")
    guard let (kind, receipt) = earlier else { return nil }
    guard kind == usage else {
      throw Refusal(.conflict, "idempotency_key_reused", "this key was used for another request")
    }
    return receipt
  }

  func refusal(of usage: Usage, limit: Int, period: QuotaPeriod, member: Member) throws -> Refusal {
    // Extras would come along to the next tier, so they are left out of the comparison.
    let own: Int = try limit - scope.overrides.extra(usage, for: member.key)
    let better: Tier? = try scope.tiers.first(above: member.tier) { perks in
      usage.limit(in: perks) ?? .max > own
    }
    let details: JSON = ["kind": usage, "limit": limit, "upgrade_to": better]
    return Refusal(
      .limited, "quota_exceeded",
      "all \(limit.counting(usage.rawValue)) of this period are used; the quota resets at "
        + "\(period.endsAt) (\(member.zone.date(at: period.endsAt)) in \(member.zone))"
        + (better.map { ", and \($0.rawValue) has more" } ?? ""),
      details: details.merging(Self.reset(of: period, for: member)), retryAt: period.endsAt)
  }
}

extension Notice {
  static let messageQuotaWarning: Notice = quotaWarning("message-quota-warning", .message)
  static let callQuotaWarning: Notice = quotaWarning("call-quota-warning", .call)

  private static func quotaWarning(_ name: String, _ usage: Usage) -> Notice {
    Notice(MessageKind(name)) { values, member, scope in
      try scope.quotas.limit(on: usage, for: member) == values["limit"].int
    }
  }
}
