import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// What billing, an admin or the member asks for. Nil leaves a term as it is.
package struct SubscriptionChange: Sendable {
  package var tier: Tier?
  package var cycle: BillingCycle?
  package var renews: LocalMoment?
  package var paidThrough: LocalMoment?
  /// Billing's own time for it.
  package var reportedAt: Instant?

  package init(
    tier: Tier? = nil, cycle: BillingCycle? = nil, renews: LocalMoment? = nil,
    paidThrough: LocalMoment? = nil, reportedAt: Instant? = nil
  ) {
    self.tier = tier
    self.cycle = cycle
    self.renews = renews
    self.paidThrough = paidThrough
    self.reportedAt = reportedAt
  }

  var hasBillingTerms: Bool { cycle != nil || renews != nil || paidThrough != nil }
}

extension Subscriptions {
  private static let furthestAhead: Span = .days(3660)

  /// Members may only lower their own tier, or take that back.
  package func change(_ key: MemberKey, _ change: SubscriptionChange, for caller: Caller) throws
    -> SubscriptionReport
  {
    guard caller.session != nil else { return try self.change(key, change, by: caller.actor) }
    let own: Tier = try scope.settled(key).tier
    let tier: Tier? = try locating("tier") { try change.tier.map(scope.tiers.named) }
    let raisesTier: Bool = try scope.tiers.isHigher(tier ?? own, than: own)
    guard !change.hasBillingTerms, change.reportedAt == nil, !raisesTier else {
      throw Refusal(.forbidden, "forbidden", "only a key raises a tier or sets billing's terms")
    }
    if let tier, let billed = try find(key)?.billedTier,
      try scope.tiers.isHigher(tier, than: billed)
    {
      throw Refusal(.forbidden, "forbidden", "billing set this change, so only a key withdraws it")
    }
    try caller.requireRecentSignIn(in: scope)
    return try audited("subscription.edit", of: key, by: caller.actor) { member in
      if let tier { try schedule(tier, for: member) }
    }
  }

  /// A higher tier starts now and a lower one at the renewal. Giving the present tier withdraws a
  /// waiting downgrade.
  package func change(_ key: MemberKey, _ given: SubscriptionChange, by actor: Actor) throws
    -> SubscriptionReport
  {
    var (change, outdated): (SubscriptionChange, [BillingOrder.Term]) = (given, [])
    change.tier = try locating("tier") { try given.tier.map(scope.tiers.named) }
    var report: SubscriptionReport = try audited("subscription.edit", of: key, by: actor) {
      member in
      guard member.status != .deleted else {
        throw Refusal(.missing, "member_not_found", "the member was deleted")
      }
      let steps: [SubscriptionChange]
      (steps, outdated) = try BillingOrder(scope: scope, member: member).admit(change)
      for step in steps { try apply(step, to: scope.members.get(key)) }
    }
    report.outdated = outdated.isEmpty ? nil : outdated
    return report
  }

  private func apply(_ change: SubscriptionChange, to member: Member) throws {
    let key: MemberKey = member.key
    let isUpgrade: Bool = try scope.tiers.isHigher(change.tier ?? member.tier, than: member.tier)
    if let tier = change.tier, isUpgrade {
      try scope.accounts.requireVerified(member)
      let details: JSON = ["unused_share": try find(key)?.unusedShare(at: now)]
      try align(key, with: tier, cycle: change.cycle ?? .monthly)
      try announce(member, movingTo: tier, because: .request, noting: details)
    }
    if change.hasBillingTerms { try setTerms(change, of: member) }
    guard let tier = change.tier, !isUpgrade else { return }
    try schedule(tier, for: member)
    try db.run("UPDATE pacer_subscriptions SET billed_tier = next_tier WHERE member = \(key)")
  }

  /// Ends a paid tier now, unless billing has reported a purchase since `time`. The event and the
  /// result give the share that was left unused.
  package func refund(_ key: MemberKey, reportedAt time: Instant? = nil, by actor: Actor) throws
    -> SubscriptionReport
  {
    let member: SettledMember = try scope.settled(key)
    let order = BillingOrder(scope: scope, member: try scope.members.get(key))
    guard let left = try order.admitRefund(reportedAt: time) else {
      var report: SubscriptionReport = try report(on: member)
      report.outdated = [.tier]
      return report
    }
    // A refund that overtakes the report of its purchase has nothing to end but that report.
    if time != nil, member.tier == .freemium { return try report(on: member) }
    let share: Double = try paid(key).unusedShare(at: now)
    var report: SubscriptionReport = try audited("subscription.refund", of: key, by: actor) {
      member in
      try announce(member, movingTo: left, because: .refund, noting: ["unused_share": share])
    }
    report.unusedShare = share
    return report
  }

  private func setTerms(_ change: SubscriptionChange, of member: Member) throws {
    for moment in [change.renews, change.paidThrough]
    where moment?.instant(in: member.zone) ?? now > now + Self.furthestAhead {
      throw Failure.input("a date is more than ten years ahead", remedy: "Check its year.")
    }
    var subscription: Subscription = try paid(member.key)
    let isNewCycle: Bool = change.cycle ?? subscription.cycle != subscription.cycle
    subscription.cycle = change.cycle ?? subscription.cycle
    if let end = change.paidThrough?.instant(in: member.zone) {
      subscription.paidThrough = end
      subscription.lapsesAt = max(now, end + settings.subscriptions.grace)
    }
    try save(subscription, of: member.key)
    guard let renews = change.renews, var moved = try moving(to: renews, for: member) else {
      return
    }
    // A new cycle counts from the renewal on, so it says nothing of when this period began.
    if isNewCycle { moved.startsAt = subscription.startsAt }
    try save(moved, of: member.key)
  }

  private func schedule(_ tier: Tier, for member: Member) throws {
    let next: Tier? = tier == member.tier ? nil : tier
    guard var subscription = try find(member.key), subscription.nextTier != next else { return }
    subscription.nextTier = next
    try save(subscription, of: member.key)
    let values = WaitingDowngrade(
      from: member.tier, to: tier, renewsAt: subscription.renewal.instant)
    if next == nil {
      try scope.record("subscription.resumed", about: member.key, values.json)
      try tell(member, of: tier, because: .request)
    } else {
      try scope.record(
        "subscription.downgrade_scheduled", about: member.key, values.json)
      try scope.notify(member, of: .subscriptionEnding, values)
    }
  }

  private func paid(_ member: MemberKey) throws -> Subscription {
    guard let subscription = try find(member) else {
      throw Refusal(.conflict, "not_subscribed", "the member has no paid tier; give them one first")
    }
    return subscription
  }

  private func audited(
    _ action: String, of key: MemberKey, by actor: Actor, _ work: (Member) throws -> Void
  ) throws -> SubscriptionReport {
    let member: Member = try scope.settled(key)
    let before: SubscriptionTerms = try terms(of: member)
    try work(member)
    // A paid-through date may be so old that the tier lapses at once.
    let changed: SettledMember = try scope.settled(key)
    let after: SubscriptionTerms = try terms(of: changed)
    if after != before {
      try db.audit.record(
        action, on: "subscription", by: actor, about: key, before: before.json, after: after.json)
    }
    return try report(on: changed)
  }
}
