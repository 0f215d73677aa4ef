import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Subscriptions {
  enum Cause: String, Choice {
    case request, renewal, lapse, refund

    static let noun: String = "cause"
  }

  /// Moves the member, and tells them and billing why.
  func announce(
    _ member: Member, movingTo tier: Tier, because cause: Cause, at time: Instant,
    noting details: JSON = [:]
  ) throws {
    guard tier != member.tier else { return }
    try move(member, to: tier, at: time, noting: details.merging(["cause": cause]))
    try tell(member, of: tier, because: cause)
  }

  func tell(_ member: Member, of tier: Tier, because cause: Cause) throws {
    try scope.notify(member, of: .subscriptionChanged, ["tier": tier, "cause": cause])
  }
}

extension Notice {
  static let subscriptionChanged: Notice = Notice(MessageKind("subscription-changed")) {
    values, member, _ in
    member.tier.json == values["tier"]
  }

  static let subscriptionEnding: Notice = Notice(MessageKind("subscription-ending")) {
    values, member, scope in
    try scope.subscriptions.find(member.key)?.nextTier?.json == values["to"]
  }
}
