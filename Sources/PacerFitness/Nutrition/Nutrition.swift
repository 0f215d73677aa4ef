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

  /// Replaces the active plan with one made from the intake, and restarts the window.
  @discardableResult
  package func generate(for key: MemberKey) throws -> NutritionAccess {
    let member: Member = try scope.settled(key)
    try addGeneratedPlan(for: member)
    let lock: Instant? = try restartWindow(of: member, at: now)
    try db.events.record("nutrition.generated", member: key, ["expires_at": lock])
    try scope.members.noteActivity(of: member, at: now)
    return NutritionAccess(generatedAt: now, expiresAt: lock)
  }

  /// The window has the length that the member's tier gives now. Returns when it locks.
  @discardableResult
  func restartWindow(of member: Member, at start: Instant) throws -> Instant? {
    let end: Instant? = try endOfWindow(on: member.tier, from: start)
    let lock: Instant? = try extending(end, for: member.key)
    try db.run(
      """
      REPLACE INTO pacer_nutrition (member, generated_at, expires_at, locks_at, warns_at)
      VALUES (\(member.key), \(start), \(end), \(lock), \(warning(of: lock, after: start)))
      """)
    return lock
  }

  /// A window too short for a warning gets none.
  private func warning(of lock: Instant?, after time: Instant) -> Instant? {
    lock.map { $0 - settings.nutrition.warnBefore }.flatMap { $0 > time ? $0 : nil }
  }

  /// The window, and the plan too unless it is locked.
  package func view(for member: Member) throws -> JSON {
    let window: JSON = try report(on: member)
    return window["locked"].bool == false ? window.merging(try activePlan(of: member)) : window
  }

  /// The window, or a temporary unlock that outlasts it. Nil if the member has no plan.
  package func access(of member: MemberKey) throws -> NutritionAccess? {
    try window(of: member).map {
      NutritionAccess(
        generatedAt: $0.generatedAt, expiresAt: try extending($0.expiresAt, for: member))
    }
  }

  /// The plan, for a member who may open their plan now.
  package func open(for member: Member) throws -> JSON {
    guard let access = try access(of: member.key) else {
      throw Refusal(.missing, "nutrition_not_generated", "the member has no nutrition plan yet")
    }
    guard let end = access.expiresAt, access.isLocked(at: now) else {
      return try view(for: member)
    }
    let better: Tier? = try scope.tiers.first(above: member.tier) { $0.nutritionDays != 0 }
    throw Refusal(
      .forbidden, "nutrition_locked",
      "the nutrition plan has been locked since \(end)"
        + (better.map { "; an upgrade to \($0.rawValue) opens it" } ?? ""),
      details: ["expired_at": end, "upgrade_to": better])
  }

  /// Makes a change to the window or to an unlock, and moves the lock along with it.
  func adjusting(
    _ member: MemberKey, at time: Instant, noting details: JSON, _ change: () throws -> Void
  ) throws {
    let before: NutritionAccess? = try access(of: member)
    try change()
    guard let before, let after = try access(of: member), after != before else { return }
    try db.run(
      """
      UPDATE pacer_nutrition
      SET locks_at = \(after.expiresAt), warns_at = \(warning(of: after.expiresAt, after: time))
      WHERE member = \(member)
      """)
    if before.isLocked(at: time), !after.isLocked(at: time) {
      try db.events.record("nutrition.unlocked", member: member, dueAt: time, details)
    }
  }

  private func extending(_ end: Instant?, for member: MemberKey) throws -> Instant? {
    try end.map { max($0, try scope.overrides.end(of: .nutrition, for: member) ?? $0) }
  }

  private func window(of member: MemberKey) throws -> NutritionAccess? {
    try db.first("SELECT generated_at, expires_at FROM pacer_nutrition WHERE member = \(member)") {
      NutritionAccess(generatedAt: try $0[0], expiresAt: try $0[1])
    }
  }

  /// Follows a member from the tier they had onto `tier`, as of `time`.
  func follow(_ member: Member, to tier: Tier, at time: Instant) throws {
    guard let window = try window(of: member.key) else { return }
    // Between two tiers with windows, an upgrade never shortens one and a downgrade never extends.
    let end: Instant? = try endOfWindow(on: tier, from: time).map { fresh in
      guard let current = window.expiresAt else { return fresh }
      return tier > member.tier ? max(current, fresh) : min(current, fresh)
    }
    try adjusting(member.key, at: time, noting: ["tier": tier]) {
      try db.run("UPDATE pacer_nutrition SET expires_at = \(end) WHERE member = \(member.key)")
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
