import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// How long a member may open their nutrition plan.
package struct NutritionAccess: Sendable, Equatable {
  package let generatedAt: Instant
  /// Nil if access is lasting.
  package let expiresAt: Instant?

  package func isLocked(at time: Instant) -> Bool { expiresAt.map { $0 <= time } ?? false }
}

package struct Nutrition: Feature {
  let scope: Scope

  /// Starts or restarts the window, at the length that the member's tier has now.
  @discardableResult
  package func generate(for key: MemberKey) throws -> NutritionAccess {
    let member: Member = try scope.settled(key)
    let end: Instant? = try endOfWindow(on: member.tier, from: now)
    try db.run(
      """
      INSERT INTO pacer_nutrition (member, generated_at, expires_at, locks_at)
      VALUES (\(key), \(now), \(end), \(end))
      ON CONFLICT DO UPDATE SET generated_at = \(now), expires_at = \(end), locks_at = \(end)
      """)
    try db.events.record("nutrition.generated", member: key, ["expires_at": end])
    try scope.members.noteActivity(of: member, at: now)
    return NutritionAccess(generatedAt: now, expiresAt: end)
  }

  /// Nil if the member has no plan.
  package func access(of member: MemberKey) throws -> NutritionAccess? {
    try db.first("SELECT generated_at, expires_at FROM pacer_nutrition WHERE member = \(member)") {
      NutritionAccess(generatedAt: try $0[0], expiresAt: try $0[1])
    }
  }

  /// Follows a member from the tier they had onto `tier`, as of `time`.
  func follow(_ member: Member, to tier: Tier, at time: Instant) throws {
    guard let access = try access(of: member.key) else { return }
    // Between two tiers with windows, an upgrade never shortens one and a downgrade never extends.
    let end: Instant? = try endOfWindow(on: tier, from: time).map { fresh in
      guard let current = access.expiresAt else { return fresh }
      return tier > member.tier ? max(current, fresh) : min(current, fresh)
    }
    guard end != access.expiresAt else { return }
    try db.run(
      """
      UPDATE pacer_nutrition SET expires_at = \(end), locks_at = \(end) WHERE member = \(member.key)
      """)
    if access.isLocked(at: time), end ?? .latest > time {
      try db.events.record("nutrition.unlocked", member: member.key, dueAt: time, ["tier": tier])
    }
  }

  /// Null if the member has no plan.
  package func report(on member: Member) throws -> JSON {
    guard let access = try access(of: member.key) else { return .null }
    return [
      "generated_at": access.generatedAt, "expires_at": access.expiresAt,
      "locked": access.isLocked(at: now),
    ]
  }

  private func endOfWindow(on tier: Tier, from start: Instant) throws -> Instant? {
    try scope.tiers.perks(of: tier).nutritionDays.map { start + .days($0) }
  }
}

extension Scope {
  package var nutrition: Nutrition { Nutrition(scope: self) }
}
