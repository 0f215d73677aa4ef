import PacerEngine
import PacerMembers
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

package struct NutritionWindow: Record {
  let generatedAt: Instant
  let expiresAt: Instant?
  package let locked: Bool
}

/// The window, and the plan too unless it is locked.
package struct NutritionView: Record {
  @Inline var window: NutritionWindow
  @Inline var plan: ActiveNutritionPlan?
}

package struct Nutrition: Operations {
  package let scope: Scope

  /// Replaces the active plan with one made from the intake, and restarts the window.
  @discardableResult
  package func generate(for key: MemberKey) throws -> NutritionAccess {
    let member: Member = try scope.settled(key)
    try addGeneratedPlan(for: member)
    let lock: Instant? = try restartWindow(of: member)
    try scope.record("nutrition.generated", about: key, ["expires_at": lock])
    try scope.members.noteActivity(of: member, at: now)
    return NutritionAccess(generatedAt: now, expiresAt: lock)
  }

  /// The window has the length that the member's tier gives now. Returns when it locks.
  @discardableResult
  func restartWindow(of member: Member) throws -> Instant? {
    let end: Instant? = try endOfWindow(on: member.tier)
    let lock: Instant? = try extending(end, for: member.key)
    try db.run(
      """
      REPLACE INTO pacer_nutrition (member, generated_at, expires_at, locks_at, warns_at)
      VALUES (\(member.key), \(now), \(end), \(lock), \(warning(of: lock)))
      """)
    return lock
  }

  /// A window too short for a warning gets none.
  private func warning(of lock: Instant?) -> Instant? {
    lock.map { $0 - settings.nutrition.warnBefore }.flatMap { $0 > now ? $0 : nil }
  }

  /// Unlike `open`, this does not refuse a locked plan: it returns the window without the plan.
  package func view(for member: SettledMember) throws -> NutritionView {
    guard let window = try report(on: member) else {
      throw Refusal(.missing, "nutrition_not_generated", "the member has no nutrition plan yet")
    }
    return NutritionView(window: window, plan: window.locked ? nil : try activePlan(of: member))
  }

  /// The window, or a temporary unlock that outlasts it. Nil if the member has no plan.
  package func access(of member: MemberKey) throws -> NutritionAccess? {
    try window(of: member).map {
      NutritionAccess(
        generatedAt: $0.generatedAt, expiresAt: try extending($0.expiresAt, for: member))
    }
  }

  /// The plan, for a member who may open their plan now. A coach who looks leaves no event.
  package func open(for member: SettledMember, byCoach: Bool = false) throws -> NutritionView {
    let view: NutritionView = try view(for: member)
    guard view.window.locked, let end = view.window.expiresAt else { return view }
    let better: Tier? = try scope.tiers.first(above: member.tier) { $0.nutritionDays != 0 }
    var refusal = Refusal(
      .forbidden, "nutrition_locked",
      "the nutrition plan has been locked since \(end)"
        + (better.map { "; an upgrade to \($0.rawValue) opens it" } ?? ""),
      details: ["expired_at": end, "upgrade_to": better])
    if !byCoach {
      refusal.note = try RefusalNote(
        "nutrition.refused", about: member.key, refusal.details.merging(["tier": member.tier]),
        onceUntil: member.zone.endOfDay(member.zone.date(at: now)), in: scope)
    }
    throw refusal
  }

  /// Updates the lock and warning deadlines after the window or a temporary unlock has changed.
  /// `formerLock` is when the plan locked, or was to lock, before the change.
  private func moveLock(of member: MemberKey, from formerLock: Instant?, noting details: JSON)
    throws
  {
    guard let access = try access(of: member), access.expiresAt != formerLock else { return }
    try db.run(
      """
      UPDATE pacer_nutrition
      SET locks_at = \(access.expiresAt), warns_at = \(warning(of: access.expiresAt))
      WHERE member = \(member)
      """)
    let wasLocked: Bool = formerLock ?? .latest <= now
    if wasLocked, !access.isLocked(at: now) {
      try scope.record("nutrition.unlocked", about: member, details)
    }
  }

  func follow(_ change: OverridesChanged) throws {
    guard change.kind == .nutrition, let end = try window(of: change.member)?.expiresAt else {
      return
    }
    try moveLock(
      of: change.member, from: max(end, change.formerEnd ?? end),
      noting: change.grantedUntil.map { ["until": $0] } ?? [:])
  }

  private func extending(_ end: Instant?, for member: MemberKey) throws -> Instant? {
    try end.map { max($0, try scope.overrides.end(of: .nutrition, for: member) ?? $0) }
  }

  private func window(of member: MemberKey) throws -> NutritionAccess? {
    try db.first("SELECT generated_at, expires_at FROM pacer_nutrition WHERE member = \(member)") {
      NutritionAccess(generatedAt: try $0["generated_at"], expiresAt: try $0["expires_at"])
    }
  }

  func follow(_ change: TierChanged) throws {
    let (member, tier): (Member, Tier) = (change.before, change.tier)
    guard let window = try window(of: member.key) else { return }
    // Between two tiers with windows, an upgrade never shortens one and a downgrade never extends.
    let end: Instant? = try endOfWindow(on: tier).map { fresh in
      guard let current = window.expiresAt else { return fresh }
      return change.isUpgrade ? max(current, fresh) : min(current, fresh)
    }
    let formerLock: Instant? = try extending(window.expiresAt, for: member.key)
    try db.run("UPDATE pacer_nutrition SET expires_at = \(end) WHERE member = \(member.key)")
    try moveLock(of: member.key, from: formerLock, noting: ["tier": tier])
  }

  /// Nil if the member has no plan.
  package func report(on member: SettledMember) throws -> NutritionWindow? {
    try access(of: member.key).map {
      NutritionWindow(
        generatedAt: $0.generatedAt, expiresAt: $0.expiresAt, locked: $0.isLocked(at: now))
    }
  }

  private func endOfWindow(on tier: Tier) throws -> Instant? {
    try scope.tiers.perks(of: tier).nutritionDays.map { now + .days($0) }
  }
}

extension Scope {
  package var nutrition: Nutrition { Nutrition(scope: self) }
}
