import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct UsageReceipt: Record {
  let kind: Usage
  /// Whether this use brought the period's one warning.
  let warning: Bool
  @Inline var balance: Balance
  let resetsAt: Instant
  let resetsOn: CivilDate
}

struct QuotaWarning: Record {
  let kind: Usage
  let used: Int
  let limit: Int
  let resetsAt: Instant
}

extension Quotas {
  /// Takes one from the quota or refuses. A repeated `idempotencyKey` gets its first answer again.
  package func use(_ usage: Usage, by key: MemberKey, idempotencyKey: String? = nil) throws
    -> UsageReceipt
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

  /// For usage dated before the member's earliest period: adds an archived period that covers the
  /// time in between.
  private func extendHistory(of member: Member, backTo time: Instant, from period: QuotaPeriod)
    throws
  {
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

  @discardableResult
  private func issueReceipt(
    for usage: Usage, to member: Member, isWarning: Bool, keptAs idempotencyKey: String?
  ) throws -> UsageReceipt {
    let period: QuotaPeriod = try period(of: member.key)
    let receipt = UsageReceipt(
      kind: usage, warning: isWarning,
      balance: Balance(used: period.used(usage), limit: try limit(on: usage, for: member)),
      resetsAt: period.endsAt, resetsOn: member.zone.date(at: period.endsAt))
    if let idempotencyKey {
      try db.run(
        """
        INSERT INTO pacer_usage_receipts (member, key, kind, at, receipt)
        VALUES (\(member.key), \(idempotencyKey), \(usage), \(now), \(receipt.json))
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
    guard !period.isWarned, let limit = try limit(on: usage, for: member) else { return false }
    let isNearLimit: Bool = used * 100 / settings.quotas.warningPercent >= limit
    // A period has only one warning. Using the last call does not spend it, so that it is still
    // there for when messages run low.
    let isLastCall: Bool = usage == .call && used >= limit
    guard isNearLimit, !isLastCall else { return false }
    let values = QuotaWarning(
      kind: usage, used: used, limit: limit, resetsAt: period.endsAt)
    try db.run("UPDATE pacer_quotas SET warned = 1 WHERE member = \(member.key)")
    try scope.record("quota.warning", about: member.key, values.json)
    let notice: Notice<QuotaWarning> = usage == .message ? .messageQuotaWarning : .callQuotaWarning
    try scope.notify(member, of: notice, values, expiresAt: period.endsAt)
    return true
  }

  private func receipt(_ key: String, of member: MemberKey, for usage: Usage) throws
    -> UsageReceipt?
  {
    let earlier: (Usage, JSON)? = try db.first(
      "SELECT kind, receipt FROM pacer_usage_receipts WHERE member = \(member) AND key = \(key)")
    guard let (kind, receipt) = earlier else { return nil }
    guard kind == usage else { throw Refusal.keyReused }
    return try UsageReceipt(json: receipt)
  }

  func refusal(of usage: Usage, limit: Int, period: QuotaPeriod, member: Member) throws -> Refusal {
    // Extras granted by an admin apply on any tier, so only the tiers' own limits are compared.
    let own: Int = try limit - scope.overrides.extra(usage.extras, for: member.key)
    let better: Tier? = try scope.tiers.first(above: member.tier) { perks in
      usage.limit(in: perks) ?? .max > own
    }
    let details: JSON = [
      "kind": usage, "limit": limit, "upgrade_to": better, "resets_at": period.endsAt,
      "resets_on": member.zone.date(at: period.endsAt),
    ]
    return Refusal(
      .limited, "quota_exceeded",
      "all \(limit.counting(usage.rawValue)) of this period are used; the quota resets at "
        + "\(period.endsAt) (\(member.zone.date(at: period.endsAt)) in \(member.zone))"
        + (better.map { ", and \($0.rawValue) has more" } ?? ""),
      details: details, retryAt: period.endsAt)
  }
}

extension FeatureInbox {
  /// Counts messages and calls that have already happened, whatever the member's limit.
  static let usage: FeatureInbox = .init("usage") { entry, app, db in
    let scope: Scope = app.scope(db, asOf: try entry.time())
    let amount: Int = try entry.value("amount") ?? 1
    try scope.quotas.record(
      locating("amount") { try amount.within(1...10_000) }, of: entry.required("kind"),
      by: scope.members.key(of: entry.required("member")), at: scope.now,
      idempotencyKey: entry.key("idempotency_key"))
  }
}

extension Notice<QuotaWarning> {
  static let messageQuotaWarning: Notice = quotaWarning("message-quota-warning", .message)
  static let callQuotaWarning: Notice = quotaWarning("call-quota-warning", .call)

  private static func quotaWarning(_ name: String, _ usage: Usage) -> Notice {
    Notice(MessageKind(name)) { values, member, scope in
      try scope.quotas.limit(on: usage, for: member) == values.limit
    }
  }
}
