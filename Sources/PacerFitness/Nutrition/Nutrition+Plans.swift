import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// A member's plans. The latest to have started is the active one, and the rest are history.
extension Nutrition {
  private static let calorieLimit: Int = 10_000

  /// Replaces the active plan with one made from the member's intake.
  func addGeneratedPlan(for member: Member) throws {
    let intake: Intake = try scope.intakes.get(member.key)
    try addPlan(
      NutritionTargets(for: intake, settings: settings.nutrition), for: member,
      basis: NutritionTargets.upkeep(of: intake) == nil ? "general" : "intake")
  }

  /// A coach's own plan, now or from `time`. It takes the place of any that is still waiting.
  package func publish(
    _ targets: NutritionTargets, note: String?, for member: Member, at time: Instant?,
    by actor: Actor
  ) throws -> JSON {
    let floor: Int = min(settings.nutrition.floor, settings.nutrition.femaleFloor)
    _ = try locating("calories") { try targets.calories.within(floor...Self.calorieLimit) }
    let start: Instant = max(now, time ?? now)
    try db.run(
      "DELETE FROM pacer_nutrition_plans WHERE member = \(member.key) AND publish_at IS NOT NULL")
    try addPlan(targets, for: member, basis: "coach", note: note, publishAt: start)
    try db.audit.record("nutrition.publish", on: "nutrition", by: actor, member: member.key)
    _ = try scope.settled(member.key)
    return targets.json.merging(["starts_at": start])
  }

  /// The active plan in full.
  func activePlan(of member: Member) throws -> JSON {
    guard let plan = try history(of: member, limit: 1).first else { return [:] }
    return plan.merging([
      "meals": try MealIdeas.forDay(
        of: (plan["calories"].int ?? 0).clamped(to: 0...Self.calorieLimit), member: member),
      "notice": MealIdeas.disclaimer(in: member.language),
    ])
  }

  /// Newest first.
  package func history(of member: Member, before cursor: Int? = nil, limit: Int) throws -> [JSON] {
    try db.records(
      """
      SELECT id, starts_at AS started_at, basis, calories, protein AS protein_g, carbs AS carbs_g,
        fat AS fat_g, note
      FROM pacer_nutrition_plans WHERE member = \(member.key) AND publish_at IS NULL
        AND id < \(cursor ?? .max)
      ORDER BY id DESC LIMIT \(limit)
      """)
  }

  private func addPlan(
    _ targets: NutritionTargets, for member: Member, basis: String, note: String? = nil,
    publishAt: Instant? = nil
  ) throws {
    try db.run(
      """
      INSERT INTO pacer_nutrition_plans
        (member, starts_at, publish_at, basis, calories, protein, carbs, fat, note)
      VALUES (\(member.key), \(publishAt ?? now), \(publishAt), \(basis), \(targets.calories),
        \(targets.protein), \(targets.carbs), \(targets.fat), \(note))
      """)
  }
}
