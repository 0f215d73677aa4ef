import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Rule<Scope> {
  /// Starts the next period, on the lower tier if one is waiting. Billing needs each renewal, so
  /// those missed in an outage are not collapsed.
  static let subscriptionRenewal: Rule = .init(
    job: "subscription-renewal", table: "pacer_subscriptions", column: "renews_at",
    rank: .subscription,
    "The subscription renews, and a waiting downgrade takes effect."
  ) { deadline, scope in
    let member: Member = try scope.members.get(MemberKey(rawValue: deadline.item))
    guard var subscription = try scope.subscriptions.find(member.key) else { return }
    let tier: Tier = member.status == .deleted ? .freemium : subscription.nextTier ?? member.tier
    try scope.subscriptions.announce(member, movingTo: tier, because: .renewal)
    guard tier != .freemium else { return }
    (subscription.nextTier, subscription.billedTier) = (nil, nil)
    subscription.startsAt = deadline.dueAt
    // A damaged date far behind the deadline would otherwise replay every month since.
    subscription.renewal = subscription.renewal.adding(months: subscription.cycle.months)
      .first(after: deadline.dueAt, every: subscription.cycle)
    try scope.subscriptions.save(subscription, of: member.key)
    try scope.record(
      "subscription.renewed", about: member.key,
      [
        "tier": tier, "cycle": subscription.cycle, "renews_at": subscription.renewal.instant,
        "paid_through": subscription.paidThrough,
      ])
  }

  /// Ends a tier that billing has not extended.
  static let subscriptionLapse: Rule = .init(
    job: "subscription-renewal", table: "pacer_subscriptions", column: "lapses_at",
    rank: .subscription,
    "The paid tier ends, unless billing extends the paid-through date."
  ) { deadline, scope in
    let member: Member = try scope.members.get(MemberKey(rawValue: deadline.item))
    try scope.subscriptions.announce(
      member, movingTo: .freemium, because: .lapse)
  }
}
