import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Gives billing's reports the effect that they would have had in the order of their own times.
/// It keeps the newest word on each term.
struct BillingOrder: Operations {
  enum Term: String, Choice, Storable {
    case tier, cycle
    case renewsAt = "renews_at"
    case paidThrough = "paid_through"

    static let noun: String = "term"
  }

  /// Its value is nil if a refund has voided the term.
  private struct Word<Value> {
    let time: Instant
    let value: Value?
  }

  let scope: Scope
  let member: Member

  /// How far ahead billing's clock may be. A report from further ahead would shut out true ones.
  private static let clockTolerance: Span = .hours(1)
  /// Kept beside the terms: when a tier last ended or was stated, which no older purchase undoes.
  private static let outright: String = "outright"

  /// Kept likewise: when a report last gave this tier, which no older refund ends.
  private static func given(_ tier: Tier) -> String { "tier \(tier)" }

  /// Takes note of a report. Returns the changes to make, and the terms that newer ones have given.
  func admit(_ report: SubscriptionChange) throws -> ([SubscriptionChange], outdated: [Term]) {
    var (news, outdated): (SubscriptionChange, [Term]) = (report, [])
    func sift<Value: Storable & Equatable>(_ term: Term, _ value: inout Value?) throws {
      guard let given = value else { return }
      if let time = report.reportedAt, let known: Word<Value> = try word(on: term),
        known.time > time || known.time == time && known.value ?? given == given
      {
        // A repeat is no news, and nothing newer has replaced it.
        if known.time > time || known.value == nil { outdated.append(term) }
        value = nil
      } else {
        try note(term.rawValue, given, at: report.reportedAt)
      }
    }
    if let tier = report.tier { try note(Self.given(tier), tier, at: report.reportedAt) }
    try sift(.tier, &news.tier)
    try sift(.cycle, &news.cycle)
    try sift(.renewsAt, &news.renews)
    try sift(.paidThrough, &news.paidThrough)
    guard let time = report.reportedAt else { return ([news], []) }
    if outdated.contains(.tier), let later = try downgrade(overtaking: report, of: time) {
      let steps: [SubscriptionChange] = try purchase(of: report.tier, at: time)
      return (
        steps.isEmpty ? [] : steps + [SubscriptionChange(tier: later)],
        outdated.filter { $0 != .tier || steps.isEmpty }
      )
    }
    guard member.tier == .freemium else {
      return ([try outdated.contains(.tier) ? opening(news, at: time) : news], outdated)
    }
    // A payment that is reported after the lapse brings back the tier that it was for.
    let isPaidUp: Bool =
      report.tier == nil && news.paidThrough?.instant(in: member.zone) ?? now > now
    let tier: Tier? = try news.tier ?? (isPaidUp ? word(on: .tier)?.value : nil)
    return (try purchase(of: tier, at: time), outdated)
  }

  /// The tier that a refund leaves. Nil if the present one was bought or paid for since.
  func admitRefund(reportedAt time: Instant?) throws -> Tier? {
    // Without a time, it leaves room for a purchase in the same millisecond.
    let end: Instant = time ?? now - .milliseconds(1)
    for term in Term.allCases.map(\.rawValue) + [Self.outright]
    where try time == nil || noted(term) <= end {
      try note(term, Tier?.none, at: end)
    }
    guard let time else { return .freemium }
    if member.tier != .freemium, try noted(Self.given(member.tier)) > time { return nil }
    if let newer: Tier = try word(on: .tier)?.value, newer != .freemium {
      return try scope.subscriptions.find(member.key)?.nextTier == newer ? newer : nil
    }
    return try noted(Term.paidThrough.rawValue) > time ? nil : .freemium
  }

  /// For a tier that an import, an inbox row or an edit gives as a fact.
  func noteStated(_ tier: Tier) throws {
    try note(Term.tier.rawValue, tier, at: nil)
    try note(Self.given(tier), tier, at: nil)
    try noteOutright()
  }

  func noteOutright() throws { try note(Self.outright, Tier?.none, at: nil) }

  /// The lower tier of a newer report, if that waits for a renewal which has yet to come. The
  /// upgrade in the older report then still counts until that renewal.
  private func downgrade(overtaking report: SubscriptionChange, of time: Instant) throws -> Tier? {
    guard let bought = report.tier, let newer: Word<Tier> = try word(on: .tier),
      let lower = newer.value, try noted(Self.outright) < time,
      try scope.tiers.isHigher(bought, than: member.tier),
      try scope.tiers.isHigher(bought, than: lower)
    else { return nil }
    let renewal: RenewalDate = RenewalDate(report.renews ?? .exact(time), in: member.zone)
      .first(after: newer.time, every: report.cycle ?? .monthly)
    return renewal.instant > now ? lower : nil
  }

  /// An upgrade, with the terms of any reports that overtook it. None if it has lapsed already.
  private func purchase(of tier: Tier?, at time: Instant) throws -> [SubscriptionChange] {
    guard let tier, tier != .freemium, try scope.tiers.all().contains(tier) else { return [] }
    func newest<Value: Storable>(_ term: Term) throws -> Value? {
      try (word(on: term) as Word<Value>?).flatMap { $0.time >= time ? $0.value : nil }
    }
    let change = try SubscriptionChange(
      tier: tier, cycle: newest(.cycle), renews: newest(.renewsAt),
      paidThrough: newest(.paidThrough))
    let end: Instant = change.paidThrough?.instant(in: member.zone) ?? now
    return end + settings.subscriptions.grace < now ? [] : [change]
  }

  /// A purchase from before the running period began gives that period its cycle.
  private func opening(_ news: SubscriptionChange, at time: Instant) throws -> SubscriptionChange {
    guard let cycle = news.cycle, try noted(Term.renewsAt.rawValue) == .earliest,
      let running = try scope.subscriptions.find(member.key), running.cycle != cycle,
      time <= running.startsAt
    else { return news }
    var change: SubscriptionChange = news
    change.renews = .exact(
      RenewalDate(.exact(running.startsAt), in: .utc).adding(months: cycle.months).instant)
    return change
  }

  private func word<Value: Storable>(on term: Term) throws -> Word<Value>? {
    try db.first(
      "SELECT * FROM pacer_billing_reports WHERE member = \(member.key) AND term = \(term)"
    ) { Word(time: try $0["reported_at"], value: try $0["value"]) }
  }

  private func noted(_ term: String) throws -> Instant {
    try db.value(
      """
      SELECT reported_at FROM pacer_billing_reports
      WHERE member = \(member.key) AND term = \(term)
      """
    ) ?? .earliest
  }

  private func note(_ term: String, _ value: some Storable, at time: Instant?) throws {
    guard time ?? now <= now + Self.clockTolerance else {
      throw Refusal(.invalid, "time_in_future", "reported_at is more than an hour ahead")
    }
    try db.run(
      """
      INSERT INTO pacer_billing_reports VALUES (\(member.key), \(term), \(time ?? now), \(value))
      ON CONFLICT DO UPDATE
      SET reported_at = max(reported_at, excluded.reported_at), value = excluded.value
      """)
  }
}
