import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// A week of workouts as members see it. The store keeps one copy, found by its content.
struct Routine: Sendable {
  /// Everything that a routine depends on, besides the library.
  struct Recipe: Hashable, Sendable {
    let template: String
    let goal: Goal?
    let experience: Experience?
    let location: Location
    let injuries: Set<Injury>
    let restraint: Restraint?
    let choices: SlotChoices
    let level: Int
    let progression: Progression
    let tolerancePercent: Int
    let lightRestSeconds: Int
    /// Set for a coach's plan, whose words are about one member and so are never shared.
    let owner: MemberKey?

    /// A coach's plan is their own judgement, so only what replaces its exercises is restrained.
    var restraintOnTemplate: Restraint? { owner == nil ? restraint : nil }
  }

  let days: [Int]
  /// What injuries have cost it.
  let shortfalls: [FlagReason]
  /// As JSON.
  let workouts: String
  private let template: PlanTemplate
  private let owner: MemberKey?
  private let weeklySets: String
  private let digest: [UInt8]

  init(_ recipe: Recipe, from template: PlanTemplate, catalogue: Catalogue) {
    let whole: [PlanTemplate.Workout] = template.workouts(
      shapedFor: recipe.goal, recipe.experience, from: catalogue)
    let shaped: [PlanTemplate.Workout] = recipe.restraintOnTemplate?.limit(whole) ?? whole
    let fitting = Fitting(recipe: recipe, catalogue: catalogue)
    let fitted: [[ExerciseSlot]] = shaped.map(fitting.slots)
    let written: [Prescription] = shaped.flatMap(\.exercises).map(fitting.dose)
    let given: [Prescription] = fitted.joined().map(\.prescription)
    let volume = Volume(of: given, against: written)
    let week: [PlannedWorkout] = zip(shaped, fitted).filter { !$1.isEmpty }.map { workout, slots in
      PlannedWorkout(day: workout.day, title: workout.title, exercises: slots.map(\.shown))
    }
    self.template = template
    owner = recipe.owner
    days = week.map(\.day)
    let isShort: Bool = !volume.isWithin(percent: recipe.tolerancePercent)
    let hasLostLifts: Bool = Volume.MajorMuscle.allCases.contains {
      $0.hasLostMainLifts(of: written, to: recipe.injuries, leaving: given)
    }
    shortfalls = (hasLostLifts ? [.mainLiftsLost] : []) + (isShort ? [.weeklySets] : [])
    workouts = week.json.text
    weeklySets = volume.muscles.json.text
    let content: JSON = [
      "kind": template.audience.kind, "title": template.title, "template": template.name,
      "version": template.version, "owner": recipe.owner?.rawValue, "flagged": isShort,
    ]
    digest = Digest.sha256((content.text + workouts + weeklySets).bytes)
  }

  func key(in db: Transaction) throws -> Key<Routine> {
    if let known: Key<Routine> = try db.value(
      "SELECT key FROM pacer_routines WHERE digest = \(digest)")
    {
      return known
    }
    let name: String? = owner == nil ? template.name : nil
    let version: Int? = owner == nil ? template.version : nil
    return try db.insert(
      """
      INSERT INTO pacer_routines
        (digest, member, kind, title, template, version, workouts, weekly_sets, flagged)
      VALUES (\(digest), \(owner), \(template.audience.kind), \(template.title), \(name),
        \(version), \(workouts), \(weeklySets), \(shortfalls.contains(.weeklySets)))
      """)
  }
}
