import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Rule<Scope> {
  static let lapseWarning: Rule = .init(
    job: "subscription-renewal", table: "pacer_subscriptions", column: "lapse_warns_at",
    rank: .subscription, "The member is warned that their tier will lapse, unless a payment comes."
  ) { deadline, scope in
    try scope.subscriptions.warn(MemberKey(rawValue: deadline.item), of: .lapse)
  }

  static let renewalWarning: Rule = .init(
    job: "subscription-renewal", table: "pacer_subscriptions", column: "renewal_warns_at",
    rank: .subscription, "The member is told that their subscription will renew for a year."
  ) { deadline, scope in
    try scope.subscriptions.warn(MemberKey(rawValue: deadline.item), of: .renewal)
  }
}

/// Something that is going to happen to a subscription, and that its member hears of beforehand.
enum Prospect: CaseIterable {
  case lapse, renewal

  fileprivate var column: SQL { self == .lapse ? "lapse_warns_at" : "renewal_warns_at" }

  /// Nil if it is not in store. A member who has cancelled expects the end, and pays no more.
  fileprivate func time(in subscription: Subscription?) -> Instant? {
    guard let subscription else { return nil }
    let renewal: Instant = subscription.renewal.instant
    let isCancelled: Bool = subscription.nextTier == .freemium
    switch self {
    case .lapse: return subscription.lapsesAt.flatMap { isCancelled && $0 >= renewal ? nil : $0 }
    case .renewal:
      let isReached: Bool = subscription.lapsesAt ?? .latest > renewal
      return subscription.cycle == .yearly && !isCancelled && isReached ? renewal : nil
    }
  }
}

struct SubscriptionWarning: Record {
  let tier: Tier
  /// When it lapses or renews.
  let at: Instant
}

extension Subscriptions {
  /// Sets a warning for each prospect that is new or has moved. One that is already near is given
  /// at once.
  func scheduleWarnings(of member: MemberKey, from old: Subscription?, to new: Subscription) throws
  {
    for prospect in Prospect.allCases where prospect.time(in: new) != prospect.time(in: old) {
      let lead: Span =
        prospect == .lapse
        ? settings.subscriptions.warnBeforeLapse : settings.subscriptions.warnBeforeRenewal
      let due: Instant? = prospect.time(in: new).flatMap {
        $0 > now && lead > .zero ? max(now, $0 - lead) : nil
      }
      try db.run(
        "UPDATE pacer_subscriptions SET \(prospect.column) = \(due) WHERE member = \(member)")
    }
  }

  fileprivate func warn(_ key: MemberKey, of prospect: Prospect) throws {
    try db.run("UPDATE pacer_subscriptions SET \(prospect.column) = NULL WHERE member = \(key)")
    let (member, subscription): (Member, Subscription?) = (
      try scope.members.get(key), try find(key)
    )
    guard member.status != .deleted, let time = prospect.time(in: subscription) else { return }
    let values = SubscriptionWarning(
      tier: prospect == .lapse ? member.tier : subscription?.nextTier ?? member.tier, at: time)
    try scope.record(
      prospect == .lapse ? "subscription.lapsing" : "subscription.renewing", about: key,
      values.json)
    try scope.notify(
      member, of: prospect == .lapse ? .subscriptionLapsing : .subscriptionRenewing, values,
      expiresAt: time)
  }
}

extension Notice<SubscriptionWarning> {
  static let subscriptionLapsing: Notice = warning("subscription-lapsing", of: .lapse)
  static let subscriptionRenewing: Notice = warning("subscription-renewing", of: .renewal)

  private static func warning(_ name: String, of prospect: Prospect) -> Notice {
    Notice(MessageKind(name)) { values, member, scope in
      try prospect.time(in: scope.subscriptions.find(member.key)) == values.at
    }.adding { try $2.tiers.names(["tier": $0.tier, "free": .freemium], in: $1) }.evenIfSuspended
  }
}

extension FeatureBackfill {
  static let subscriptionWarnings: FeatureBackfill = .init("subscription-warnings", format: 2) {
    member, scope in
    let isWarned: Bool = try scope.db.exists(
      """
      SELECT 1 FROM pacer_events WHERE member = \(member.key)
        AND type IN ('subscription.lapsing', 'subscription.renewing')
      """)
    guard !isWarned, let subscription = try scope.subscriptions.find(member.key) else { return }
    try scope.subscriptions.scheduleWarnings(of: member.key, from: nil, to: subscription)
  }
}
