import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct NutritionPlan: Record {
  enum Basis: String, Choice, Storable {
    case intake, general, coach

    static let noun: String = "basis"
  }

  package let id: Int
  let startedAt: Instant
  let basis: Basis
  let calories: Int
  let proteinG: Int
  let carbsG: Int
  let fatG: Int
  let note: String?
  /// Why a plan to lose weight has no deficit.
  let deficitWithheld: DeficitBar?

  var targets: NutritionTargets {
    NutritionTargets(calories: calories, protein: proteinG, carbs: carbsG, fat: fatG)
  }
}

struct ActiveNutritionPlan: Record {
  @Inline var plan: NutritionPlan
  let meals: [MealIdeas.MealSuggestion]
  let notice: String
}

package struct PublishedNutrition: Record {
  @Inline var targets: NutritionTargets
  let startsAt: Instant
}

/// A member's plans. The latest to have started is the active one, and the rest are history.
extension Nutrition {
  private static let calorieLimit: Int = 10_000

  /// Replaces the active plan with one made from the member's intake.
  func addGeneratedPlan(for member: Member) throws {
    let last: NutritionPlan? = try plans(of: member.key, limit: 1).first
    let advice: NutritionAdvice = try advice(for: member)
    try addPlan(advice.targets, for: member, basis: advice.basis, withheld: advice.withheld)
    try flag(advice.withheld, of: member, after: last)
  }

  /// A coach's own plan, now or from `time`. It takes the place of any that is still waiting.
  package func publish(
    _ targets: NutritionTargets, note: String?, for member: SettledMember, at time: Instant?,
    by actor: Actor
  ) throws -> PublishedNutrition {
    let floor: Int = min(settings.nutrition.floor, settings.nutrition.femaleFloor)
    _ = try locating("calories") { try targets.calories.within(floor...Self.calorieLimit) }
    let start: Instant = max(now, time ?? now)
    try db.run(
      "DELETE FROM pacer_nutrition_plans WHERE member = \(member.key) AND publish_at IS NOT NULL")
    try addPlan(targets, for: member, basis: .coach, note: note, publishAt: start)
    try db.audit.record("nutrition.publish", on: "nutrition", by: actor, about: member.key)
    _ = try scope.settled(member.key)
    return PublishedNutrition(targets: targets, startsAt: start)
  }

  /// The active plan in full.
  func activePlan(of member: SettledMember) throws -> ActiveNutritionPlan? {
    let pack: LanguagePack = try scope.app.languages.pack(of: member.language)
    return try history(of: member, limit: 1).first.map { plan in
      ActiveNutritionPlan(
        plan: plan,
        meals: try MealIdeas.forDay(
          of: plan.calories.clamped(to: 0...Self.calorieLimit), member: member, in: pack),
        notice: try pack.phrase("nutrition_notice") ?? "")
    }
  }

  /// Newest first.
  package func history(of member: SettledMember, before cursor: Int? = nil, limit: Int) throws
    -> [NutritionPlan]
  {
    try plans(of: member.key, before: cursor, limit: limit)
  }

  func plans(of member: MemberKey, before cursor: Int? = nil, limit: Int) throws -> [NutritionPlan]
  {
    try db.records(
      """
      SELECT id, starts_at AS started_at, basis, calories, protein AS protein_g, carbs AS carbs_g,
        fat AS fat_g, note, deficit_withheld
      FROM pacer_nutrition_plans WHERE member = \(member) AND publish_at IS NULL
        AND id < \(cursor ?? .max)
      ORDER BY id DESC LIMIT \(limit)
      """)
  }

  func addPlan(
    _ targets: NutritionTargets, for member: Member, basis: NutritionPlan.Basis,
    withheld: DeficitBar? = nil, note: String? = nil, publishAt: Instant? = nil
  ) throws {
    try db.run(
      """
      INSERT INTO pacer_nutrition_plans
        (member, starts_at, publish_at, basis, calories, protein, carbs, fat, note,
          deficit_withheld)
      VALUES (\(member.key), \(publishAt ?? now), \(publishAt), \(basis), \(targets.calories),
        \(targets.proteinG), \(targets.carbsG), \(targets.fatG), \(note), \(withheld))
      """)
  }
}
