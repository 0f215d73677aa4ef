import PacerStore
import PacerSystem
import Synchronization

/// A week of workouts as members see it. The store keeps one copy, found by its content.
struct Routine: Sendable {
  /// Everything that a routine depends on, besides the library.
  struct Recipe: Hashable, Sendable {
    let template: String
    let level: Int
    let progression: Progression
  }

  private let template: PlanTemplate
  private let workouts: String
  private let digest: [UInt8]

  init(_ recipe: Recipe, from template: PlanTemplate) {
    let week: [JSON] = template.workouts.map { workout in
      let exercises: [Prescription] = workout.exercises.map {
        recipe.progression.raise($0, to: recipe.level)
      }
      return ["day": workout.day, "title": workout.title, "exercises": exercises]
    }
    let content: JSON = [
      "kind": template.audience.kind, "title": template.title, "template": template.name,
      "version": template.version, "workouts": week,
    ]
    self.template = template
    workouts = week.json.text
    digest = Digest.sha256(content.text.bytes)
  }

  func key(in db: Transaction) throws -> Key<Routine> {
    try db.value("SELECT key FROM pacer_routines WHERE digest = \(digest)")
      ?? db.insert(
        """
        INSERT INTO pacer_routines (digest, kind, title, template, version, workouts)
        VALUES (\(digest), \(template.audience.kind), \(template.title), \(template.name),
          \(template.version), \(workouts))
        """)
  }
}

/// Spares a sweep from writing out the same few routines for every member.
final class RoutineCache: Sendable {
  private let routines: Mutex<[Routine.Recipe: Routine]> = Mutex([:])

  private static let capacity: Int = 512

  func routine(from template: PlanTemplate, level: Int, progression: Progression) -> Routine {
    let recipe: Routine.Recipe = Routine.Recipe(
      template: template.name, level: level, progression: progression)
    return routines.withLock { routines in
      if let known = routines[recipe] { return known }
      if routines.count >= Self.capacity { routines.removeAll() }
      let routine: Routine = Routine(recipe, from: template)
      routines[recipe] = routine
      return routine
    }
  }
}
