import PacerSystem

/// A member's swaps and their coach's locks, by slot.
struct SlotChoices: Hashable, Sendable {
  var swaps: [String: String] = [:]
  /// By day, and then by slot. These go before `swaps`.
  var daySwaps: [Int: [String: String]] = [:]
  var locks: Set<String> = []

  var isEmpty: Bool { swaps.isEmpty && daySwaps.isEmpty && locks.isEmpty }

  func swap(of slot: String, on day: Int) -> String? { daySwaps[day]?[slot] ?? swaps[slot] }
}

/// One place in a workout, and what fills it for this member.
struct ExerciseSlot {
  typealias Reason = PlannedExercise.Reason

  /// The id of the exercise that the template has here.
  let name: String
  var prescription: Prescription
  let replacedFor: Reason?
  let isLocked: Bool

  var shown: PlannedExercise {
    PlannedExercise(
      entry: ExerciseEntry(prescription), slot: name, replacedFor: replacedFor, locked: isLocked)
  }
}

/// Fits a workout to one member: their swaps first, then their injuries and what is held back,
/// which overrule swaps.
struct Fitting {
  let recipe: Routine.Recipe
  let catalogue: Catalogue

  /// The most sets that an exercise reaches by taking over those of an exercise with no substitute.
  private static let mostSets: Int = 6

  func slots(for workout: PlanTemplate.Workout) -> [ExerciseSlot] {
    let written: [Prescription] = workout.exercises
    var taken = Set<String>(written.map(\.exercise.id))
    let swaps: [Exercise?] = written.map { entry in
      let id: String? = recipe.choices.swap(of: entry.exercise.id, on: workout.day)
      guard let swap = id.flatMap(catalogue.find),
        swap.muscle == entry.exercise.muscle, suits(swap), taken.insert(swap.id).inserted
      else { return nil }
      return swap
    }
    var slots: [ExerciseSlot] = []
    var unplaced: [Prescription] = []
    for (entry, swap) in zip(written, swaps) {
      let objection: ExerciseSlot.Reason? = objection(to: entry.exercise)
      if let swap {
        // A swap of a substitute inherits what the substitute had.
        let isDirect: Bool = objection == nil && swap.equipment == entry.exercise.equipment
        let heir: Prescription = isDirect ? entry.inherited(by: swap) : adapt(entry, to: swap)
        slots.append(slot(entry, filledBy: heir, for: .swap))
      } else if objection == nil {
        slots.append(slot(entry, filledBy: entry, for: nil))
      } else if let safe = substitute(for: entry.exercise, besides: taken) {
        taken.insert(safe.id)
        slots.append(slot(entry, filledBy: adapt(entry, to: safe), for: objection))
      } else {
        unplaced.append(dose(entry))
      }
    }
    for entry in unplaced { spread(entry, over: &slots) }
    return slots
  }

  /// At the member's level, and within their limits.
  func dose(_ entry: Prescription) -> Prescription {
    let raised: Prescription = recipe.progression.raise(entry, to: recipe.level)
    return recipe.restraintOnTemplate?.limit(raised) ?? raised
  }

  /// Why the template's exercise cannot stay. Nil if it can.
  private func objection(to exercise: Exercise) -> ExerciseSlot.Reason? {
    guard exercise.conflicts.isDisjoint(with: recipe.injuries) else { return .injury }
    return recipe.restraintOnTemplate?.allows(exercise) == false ? .heldBack : nil
  }

  private func suits(_ exercise: Exercise) -> Bool {
    exercise.suits(recipe.injuries, at: recipe.location, within: recipe.restraint)
  }

  private func substitute(for exercise: Exercise, besides taken: Set<String>) -> Exercise? {
    catalogue.substitute(for: exercise) { suits($0) && !taken.contains($0.id) }
  }

  /// Once the load is gone, a few reps train little and a long rest is idle.
  private func adapt(_ entry: Prescription, to substitute: Exercise) -> Prescription {
    var heir: Prescription = entry.inherited(by: substitute)
    guard !substitute.equipment.isLoaded else { return heir }
    heir.restSeconds = min(heir.restSeconds, recipe.lightRestSeconds)
    if case .reps = heir.effort, entry.exercise.equipment.isLoaded { heir.effort = .reps(12...15) }
    return heir
  }

  private func slot(
    _ written: Prescription, filledBy entry: Prescription, for reason: ExerciseSlot.Reason?
  )
    -> ExerciseSlot
  {
    ExerciseSlot(
      name: written.exercise.id, prescription: dose(entry),
      replacedFor: reason, isLocked: recipe.choices.locks.contains(written.exercise.id))
  }

  private func spread(_ entry: Prescription, over slots: inout [ExerciseSlot]) {
    let muscle: Exercise.Muscle = entry.exercise.muscle
    // One set of cardio may be twenty minutes, so it is never multiplied.
    guard muscle != .cardio else { return }
    let mostSets: Int = min(Self.mostSets, recipe.restraintOnTemplate?.mostSets ?? .max)
    var left: Int = entry.sets
    for index in slots.indices where slots[index].prescription.exercise.muscle == muscle {
      let added: Int = min(left, max(0, mostSets - slots[index].prescription.sets))
      slots[index].prescription.sets += added
      left -= added
    }
  }
}
