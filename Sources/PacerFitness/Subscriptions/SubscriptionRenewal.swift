import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Starts the next period, on the lower tier if one is waiting. Billing needs each renewal, so
/// those missed in an outage are not collapsed.
struct SubscriptionRenewal: Rule {
  let job: JobName = "subscription-renewal"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_subscriptions", column: "renews_at")
  let rank: Int? = Rank.subscription
  let explanation: String = "The subscription renews, and a waiting downgrade takes effect."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let member: Member = try scope.members.get(MemberKey(rawValue: deadline.item))
    guard var subscription = try scope.subscriptions.find(member.key) else { return }
    let tier: Tier = member.status == .deleted ? .freemium : subscription.nextTier ?? member.tier
    try scope.subscriptions.announce(member, movingTo: tier, because: .renewal, at: deadline.dueAt)
    guard tier != .freemium else { return }
    (subscription.nextTier, subscription.billedTier) = (nil, nil)
    subscription.startsAt = deadline.dueAt
    // A damaged date far behind the deadline would otherwise replay every month since.
    subscription.renewal = subscription.renewal.adding(months: subscription.cycle.months)
      .first(after: deadline.dueAt, every: subscription.cycle)
    try scope.subscriptions.save(subscription, of: member.key)
    try scope.db.events.record(
      "subscription.renewed", member: member.key, dueAt: deadline.dueAt,
      [
        "tier": tier, "cycle": subscription.cycle, "renews_at": subscription.renewal.instant,
        "paid_through": subscription.paidThrough,
      ])
  }
}

/// Ends a tier that billing has not extended.
struct SubscriptionLapse: Rule {
  let job: JobName = "subscription-renewal"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_subscriptions", column: "lapses_at")
  let rank: Int? = Rank.subscription
  let explanation: String = "The paid tier ends, unless billing extends the paid-through date."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let member: Member = try scope.members.get(MemberKey(rawValue: deadline.item))
    try scope.subscriptions.announce(
      member, movingTo: .freemium, because: .lapse, at: deadline.dueAt)
  }
}
