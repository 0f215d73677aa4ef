import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Subscriptions {
  /// Nil on Freemium.
  func find(_ member: MemberKey) throws -> Subscription? {
    try db.first(
      "SELECT * FROM pacer_subscriptions WHERE member = \(member)", as: Subscription.init)
  }

  func save(_ subscription: Subscription, of member: MemberKey) throws {
    let (old, renewal): (Subscription?, RenewalDate) = (try find(member), subscription.renewal)
    let columns: SQL = """
      cycle, starts_at, renews_at, renews_on, renews_time, renews_zone, renews_day, next_tier,
      billed_tier, paid_through, lapses_at
      """
    let values: SQL = """
      \(subscription.cycle), \(subscription.startsAt), \(renewal.instant), \(renewal.local.date),
      \(renewal.local.time), \(renewal.zone), \(renewal.day), \(subscription.nextTier),
      \(subscription.billedTier), \(subscription.paidThrough), \(subscription.lapsesAt)
      """
    try db.run(
      old == nil
        ? "INSERT INTO pacer_subscriptions (member, \(columns)) VALUES (\(member), \(values))"
        : "UPDATE pacer_subscriptions SET (\(columns)) = (\(values)) WHERE member = \(member)")
    try scheduleWarnings(of: member, from: old, to: subscription)
  }

  /// Makes the subscription row match the tier: Freemium has none, and a paid tier gets one. A move
  /// between paid tiers keeps the running period, but clears any waiting downgrade.
  func align(_ member: MemberKey, with tier: Tier, cycle: BillingCycle = .monthly)
    throws
  {
    guard tier != .freemium else {
      try db.run("DELETE FROM pacer_subscriptions WHERE member = \(member)")
      return
    }
    let first: RenewalDate = RenewalDate(.exact(now), in: .utc).adding(months: cycle.months)
    var subscription: Subscription =
      try find(member) ?? Subscription(cycle: cycle, startsAt: now, renewal: first)
    (subscription.nextTier, subscription.billedTier) = (nil, nil)
    try save(subscription, of: member)
  }

  func setRenewal(from fields: MemberFields, for member: Member) throws {
    if let moved = try moving(by: fields, for: member) { try save(moved, of: member.key) }
  }

  func moving(by fields: MemberFields, for member: Member) throws -> Subscription? {
    try fields.renews.flatMap { try moving(to: $0, since: fields.joined, for: member) }
  }

  /// The subscription with this renewal date, or nil if that changes nothing. A date that has
  /// passed only sets the rhythm, so loading an old file renews nobody.
  func moving(to moment: LocalMoment, since joined: LocalMoment? = nil, for member: Member) throws
    -> Subscription?
  {
    guard var subscription = try find(member.key) else { return nil }
    let given = RenewalDate(moment, in: member.zone).keepingDay(of: joined)
    let next: RenewalDate = given.first(after: now, every: subscription.cycle)
    let previous: Instant = subscription.renewal.adding(months: -subscription.cycle.months).instant
    // Ignore the date of the last renewal. If a subscription for the 31st last renewed on 28
    // February, taking that date would move all later renewals to the 28th.
    let isLastRenewal: Bool = given.instant == previous && previous <= now
    let isSame: Bool =
      next.instant == subscription.renewal.instant && next.day <= subscription.renewal.day
    guard !isSame, !isLastRenewal else { return nil }
    let start: Instant = next.adding(months: -subscription.cycle.months).instant
    subscription.startsAt = start <= now ? start : subscription.startsAt
    subscription.renewal = next
    return subscription
  }

  func followZoneData(for member: Member) throws {
    guard let new = try find(member.key)?.renewal.instant else { return }
    try db.run(
      """
      UPDATE pacer_subscriptions SET renews_at = \(max(now, new))
      WHERE member = \(member.key) AND renews_at != \(new) AND max(renews_at, \(new)) > \(now)
      """)
  }

  /// The tier that the member has at a later time, allowing for a downgrade that is waiting.
  func tier(of member: Member, at time: Instant) throws -> Tier {
    try db.value(
      """
      SELECT next_tier FROM pacer_subscriptions
      WHERE member = \(member.key) AND next_tier IS NOT NULL AND renews_at <= \(time)
      """) ?? member.tier
  }

  package func report(on member: SettledMember) throws -> SubscriptionReport {
    SubscriptionReport(
      terms: try terms(of: member), unusedShare: try find(member.key)?.unusedShare(at: now))
  }

  func terms(of member: Member) throws -> SubscriptionTerms {
    let current: Subscription? = try find(member.key)
    return SubscriptionTerms(
      tier: member.tier, cycle: current?.cycle, startedAt: current?.startsAt,
      renewsAt: current?.renewal.instant,
      nextTier: current?.nextTier, paidThrough: current?.paidThrough, lapsesAt: current?.lapsesAt)
  }
}
