import PacerDelivery
import PacerMembers
import PacerSystem
import PacerTime

package struct Subscriptions: Operations {
  enum Cause: String, Choice {
    case request, renewal, lapse, refund

    static let noun: String = "cause"
  }

  package let scope: Scope

  /// Puts a member on another tier, with all that follows from it.
  func move(_ member: Member, to tier: Tier, noting details: JSON = [:]) throws {
    try align(member.key, with: tier)
    let change: JSON = ["from": member.tier, "to": tier]
    let isUpgrade: Bool = try scope.tiers.isHigher(tier, than: member.tier)
    try scope.record(
      isUpgrade ? "subscription.upgraded" : "subscription.downgraded", about: member.key,
      change.merging(details))
    try scope.members.setTier(tier, of: member)
  }

  /// Moves the member, and tells them and billing why.
  func announce(
    _ member: Member, movingTo tier: Tier, because cause: Cause, noting details: JSON = [:]
  ) throws {
    guard tier != member.tier else { return }
    try move(member, to: tier, noting: details.merging(["cause": cause]))
    if cause == .renewal || cause == .lapse {
      try BillingOrder(scope: scope, member: member).noteOutright()
    }
    try tell(member, of: tier, because: cause)
  }

  func tell(_ member: Member, of tier: Tier, because cause: Cause) throws {
    let isUpgrade: Bool = try scope.tiers.isHigher(tier, than: member.tier)
    let values = NewTier(
      tier: tier, cause: cause, from: member.tier,
      move: tier == member.tier ? .stay : isUpgrade ? .up : .down)
    try scope.notify(member, of: .subscriptionChanged, values)
  }
}

extension Scope {
  package var subscriptions: Subscriptions { Subscriptions(scope: self) }
}

struct NewTier: Record {
  enum Move: String, Choice {
    case up, down, stay

    static let noun: String = "move"
  }

  let tier: Tier
  let cause: Subscriptions.Cause
  /// Release 1 queued neither of these.
  let from: Tier?
  let move: Move?
}

extension Notice<NewTier> {
  static let subscriptionChanged: Notice = Notice(MessageKind("subscription-changed")) {
    values, member, _ in member.tier == values.tier
  }.adding { values, language, scope in
    try scope.tiers.names(["tier": values.tier, "from": values.from ?? .freemium], in: language)
      .merging(["move": values.move])
  }.evenIfSuspended
}

struct WaitingDowngrade: Record {
  let from: Tier
  let to: Tier
  let renewsAt: Instant
}

extension Notice<WaitingDowngrade> {
  static let subscriptionEnding: Notice = Notice(MessageKind("subscription-ending")) {
    values, member, scope in
    try scope.subscriptions.find(member.key)?.nextTier == values.to
  }.adding { try $2.tiers.names(["from": $0.from, "to": $0.to], in: $1) }.evenIfSuspended
}
