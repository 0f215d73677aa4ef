import PacerSystem

/// A member's swaps and their coach's locks, by slot.
struct SlotChoices: Hashable, Sendable {
  var swaps: [String: String] = [:]
  var locks: Set<String> = []

  var isEmpty: Bool { swaps.isEmpty && locks.isEmpty }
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

/// Fits a workout to one member: their swaps first, then their injuries, which overrule swaps.
struct Fitting {
  let recipe: Routine.Recipe
  let catalogue: Catalogue

  /// The most sets that an exercise reaches by taking over those of an exercise with no substitute.
  private static let mostSets: Int = 6

  func slots(for written: [Prescription]) -> [ExerciseSlot] {
    var taken = Set<String>(written.map(\.exercise.id))
    let swaps: [Exercise?] = written.map { entry in
      guard let swap = recipe.choices.swaps[entry.exercise.id].flatMap(catalogue.find),
        swap.muscle == entry.exercise.muscle, suits(swap), taken.insert(swap.id).inserted
      else { return nil }
      return swap
    }
    var slots: [ExerciseSlot] = []
    var unplaced: [Prescription] = []
    for (entry, swap) in zip(written, swaps) {
      if let swap {
        slots.append(slot(entry, filledBy: entry.inherited(by: swap), for: .swap))
      } else if entry.exercise.conflicts.isDisjoint(with: recipe.injuries) {
        slots.append(slot(entry, filledBy: entry, for: nil))
      } else if let safe = substitute(for: entry, besides: taken) {
        taken.insert(safe.exercise.id)
        slots.append(slot(entry, filledBy: safe, for: .injury))
      } else {
        unplaced.append(recipe.progression.raise(entry, to: recipe.level))
      }
    }
    for entry in unplaced { spread(entry, over: &slots) }
    return slots
  }

  private func suits(_ exercise: Exercise) -> Bool {
    exercise.suits(recipe.injuries, at: recipe.location)
  }

  private func substitute(for entry: Prescription, besides taken: Set<String>) -> Prescription? {
    let safe: Exercise? = catalogue.substitute(for: entry.exercise) {
      suits($0) && !taken.contains($0.id)
    }
    guard let safe else { return nil }
    var heir: Prescription = entry.inherited(by: safe)
    // A few reps train little once the weight is gone.
    if case .reps = heir.effort, entry.exercise.equipment.isWeighted, !safe.equipment.isWeighted {
      heir.effort = .reps(12...15)
    }
    return heir
  }

  private func slot(
    _ written: Prescription, filledBy entry: Prescription, for reason: ExerciseSlot.Reason?
  )
    -> ExerciseSlot
  {
    ExerciseSlot(
      name: written.exercise.id, prescription: recipe.progression.raise(entry, to: recipe.level),
      replacedFor: reason, isLocked: recipe.choices.locks.contains(written.exercise.id))
  }

  private func spread(_ entry: Prescription, over slots: inout [ExerciseSlot]) {
    let muscle: Exercise.Muscle = entry.exercise.muscle
    // One set of cardio may be twenty minutes, so it is never multiplied.
    guard muscle != .cardio else { return }
    var left: Int = entry.sets
    for index in slots.indices where slots[index].prescription.exercise.muscle == muscle {
      let added: Int = min(left, max(0, Self.mostSets - slots[index].prescription.sets))
      slots[index].prescription.sets += added
      left -= added
    }
  }
}
