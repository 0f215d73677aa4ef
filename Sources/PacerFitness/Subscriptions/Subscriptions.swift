import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package struct Subscriptions: Feature {
  let scope: Scope

  /// Puts a member on a tier as of `time`, with all that follows from it. The period's usage stays.
  package func move(_ member: Member, to tier: Tier, at time: Instant, noting details: JSON = [:])
    throws
  {
    guard tier != member.tier else { return }
    try db.run("UPDATE pacer_members SET tier = \(tier) WHERE key = \(member.key)")
    try align(member.key, with: tier, at: time)
    let change: JSON = ["from": member.tier, "to": tier]
    try db.events.record(
      tier > member.tier ? "subscription.upgraded" : "subscription.downgraded",
      member: member.key, dueAt: time, change.merging(details))
    try scope.nutrition.follow(member, to: tier, at: time)
    if tier < member.tier { try scope.bookings.trim(of: member, to: tier, from: time) }
    try scope.plans.request(for: member.key, at: time)
  }
}

extension Scope {
  package var subscriptions: Subscriptions { Subscriptions(scope: self) }
}
