import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct UsageReceipt: Record {
  let kind: Meter
  /// Whether this use brought the period's one warning.
  let warning: Bool
  @Inline var standing: MeterStanding
}

extension UsageReceipt {
  /// Format 1 stored it as JSON.
  init(row: Row) throws {
    guard case .blob = try row["receipt"] as SQLValue else {
      try self.init(json: row["receipt"])
      return
    }
    let numbers: [Int?] = (try row["receipt"] as PackedNumbers).numbers
    guard numbers.count == 5, let used = numbers[1], let end = numbers[3], let day = numbers[4]
    else { throw Failure.work("the receipt of a use is damaged") }
    let standing = MeterStanding(
      balance: Balance(used: used, limit: numbers[2]),
      resetsAt: Instant(milliseconds: Int64(end)), resetsOn: CivilDate(dayNumber: day))
    self.init(kind: try row["kind"], warning: numbers[0] == 1, standing: standing)
  }

  fileprivate var packed: PackedNumbers {
    PackedNumbers([
      warning ? 1 : 0, standing.balance.used, standing.balance.limit,
      Int(standing.resetsAt.milliseconds), standing.resetsOn.dayNumber,
    ])
  }
}

struct QuotaWarning: Record {
  let kind: Meter
  let used: Int
  let limit: Int
  let resetsAt: Instant
}

extension Quotas {
  /// Takes one from the quota or refuses. A repeated `idempotencyKey` gets its first answer again.
  package func use(_ typed: Meter, by key: MemberKey, idempotencyKey: String? = nil) throws
    -> UsageReceipt
  {
    let meter: Meter = try locating("kind") { try scope.meters.named(typed) }
    let member: Member = try scope.settled(key)
    try member.requireInGoodStanding()
    if let idempotencyKey, let receipt = try receipt(idempotencyKey, of: key, for: meter) {
      return receipt
    }
    let tally: Tally = try counter(of: meter, for: member).running()
    if let limit = try limit(on: meter, for: member), tally.used >= limit {
      throw try refusal(of: meter, limit: limit, until: tally.endsAt, member: member)
    }
    let isWarning: Bool = try count(1, of: meter, for: member, at: max(now, tally.startsAt))
    return try issueReceipt(for: meter, to: member, isWarning: isWarning, keptAs: idempotencyKey)
  }

  /// Counts usage that has already happened, in the period that contains its time. Never refuses.
  /// A repeated `idempotencyKey` counts nothing, even if it first came through `use`.
  package func record(
    _ amount: Int, of typed: Meter, by key: MemberKey, at time: Instant,
    idempotencyKey: String? = nil
  ) throws {
    let meter: Meter = try locating("kind") { try scope.meters.named(typed) }
    let member: Member = try scope.settled(key)
    if let idempotencyKey, try receipt(idempotencyKey, of: key, for: meter) != nil { return }
    let isWarning: Bool = try count(amount, of: meter, for: member, at: min(time, now))
    guard let idempotencyKey else { return }
    try issueReceipt(for: meter, to: member, isWarning: isWarning, keptAs: idempotencyKey)
  }

  @discardableResult
  private func issueReceipt(
    for meter: Meter, to member: Member, isWarning: Bool, keptAs idempotencyKey: String?
  ) throws -> UsageReceipt {
    let receipt = UsageReceipt(
      kind: meter, warning: isWarning, standing: try standing(of: member, on: meter))
    if let idempotencyKey {
      try db.run(
        """
        INSERT INTO pacer_usage_receipts (member, key, kind, at, receipt)
        VALUES (\(member.key), \(PackedText(idempotencyKey)), \(meter), \(now), \(receipt.packed))
        """)
    }
    return receipt
  }

  /// Returns whether this was what brought the period's one warning.
  private func count(_ amount: Int, of meter: Meter, for member: Member, at time: Instant) throws
    -> Bool
  {
    let counter: any Counter = try counter(of: meter, for: member)
    let tally: Tally? = try counter.add(amount, at: time)
    try scope.members.noteActivity(of: member, at: min(time, now))
    guard let tally, !tally.isWarned, tally.endsAt > now,
      let limit = try limit(on: meter, for: member)
    else {
      return false
    }
    let used: Int = tally.used.clamped(to: 0...Int(Int32.max))
    let isNearLimit: Bool = used * 100 / settings.quotas.warningPercent >= limit
    // Messages and calls share one warning. Using the last call does not spend it, so that it is
    // still there for when messages run low.
    let isLastCall: Bool = meter == .call && used >= limit
    // Someone whose tier has none of an added meter has nothing to run out of.
    guard isNearLimit, !isLastCall, limit > 0 || meter.isBuiltIn else { return false }
    let values = QuotaWarning(kind: meter, used: used, limit: limit, resetsAt: tally.endsAt)
    try counter.markWarned(tally)
    try scope.record("quota.warning", about: member.key, values.json)
    let notice: Notice<QuotaWarning> =
      meter == .message ? .messageQuotaWarning : meter == .call ? .callQuotaWarning : .quotaWarning
    try scope.notify(member, of: notice, values, expiresAt: tally.endsAt)
    return true
  }

  private func receipt(_ key: String, of member: MemberKey, for meter: Meter) throws
    -> UsageReceipt?
  {
    for form in PackedText(key).forms {
      let earlier: UsageReceipt? = try db.first(
        "SELECT kind, receipt FROM pacer_usage_receipts WHERE member = \(member) AND key = \(form)",
        as: UsageReceipt.init(row:))
      guard let earlier else { continue }
      guard earlier.kind == meter else { throw Refusal.keyReused }
      return earlier
    }
    return nil
  }

  /// For the period that ends at `end`.
  func refusal(of meter: Meter, limit: Int, until end: Instant, member: Member) throws -> Refusal {
    // Extras granted by an admin apply on any tier, so only the tiers' own limits are compared.
    let own: Int = try limit - scope.overrides.extra(of: meter, for: member.key)
    let better: Tier? = try scope.tiers.first(above: member.tier) {
      $0.limit(on: meter) ?? .max > own
    }
    let date: CivilDate = member.zone.date(at: end)
    let details: JSON = [
      "kind": meter, "limit": limit, "upgrade_to": better, "resets_at": end, "resets_on": date,
    ]
    let cause: String =
      limit == 0
      ? "\(member.tier) includes no \(meter.plural)"
      : "all \(meter.counted(limit)) of this period are used; the quota resets at \(end) "
        + "(\(date) in \(member.zone))"
    var refusal = Refusal(
      .limited, "quota_exceeded", cause + (better.map { ", and \($0) has more" } ?? ""),
      details: details, retryAt: end)
    refusal.note = try RefusalNote(
      "quota.refused", about: member.key, details.merging(["tier": member.tier]),
      on: "\(meter) \(end)", onceUntil: end, in: scope.present)
    return refusal
  }
}

extension FeatureInbox {
  /// Counts usage that has already happened, whatever the member's limit.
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
  static let messageQuotaWarning: Notice = whileLimitHolds("message-quota-warning")
  static let callQuotaWarning: Notice = whileLimitHolds("call-quota-warning")
  static let quotaWarning: Notice = whileLimitHolds("quota-warning").adding {
    values, language, scope in
    let names: LocalText? = try scope.meters.definition(of: values.kind)?.names
    return ["meter_name": names?[language] ?? values.kind.rawValue]
  }

  private static func whileLimitHolds(_ name: String) -> Notice {
    Notice(MessageKind(name)) { values, member, scope in
      try scope.quotas.limit(on: values.kind, for: member) == values.limit
    }
  }
}
