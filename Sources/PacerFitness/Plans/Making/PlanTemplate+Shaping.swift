extension PlanTemplate {
  /// A customised template that names no goal or no experience is adjusted for the member's.
  func workouts(shapedFor goal: Goal?, _ experience: Experience?, from catalogue: Catalogue)
    -> [Workout]
  {
    guard audience.kind == .customised else { return workouts }
    return workouts.map { written in
      var workout: Workout = written
      if audience.experience.isEmpty, let experience {
        workout.shape(for: experience, from: catalogue)
      }
      if audience.goals.isEmpty, let goal {
        workout.shape(for: goal, at: audience.location, from: catalogue)
      }
      return workout
    }
  }
}

extension PlanTemplate.Workout {
  private static let mainLifts: Int = 2

  fileprivate mutating func shape(for experience: Experience, from catalogue: Catalogue) {
    for (index, entry) in exercises.enumerated() {
      switch experience {
      case .beginner:
        let simpler: Exercise = simplerForm(of: entry.exercise, from: catalogue)
        exercises[index] = entry.inherited(by: simpler)
        if entry.sets > 2 { exercises[index].sets -= 1 }
      case .intermediate: break
      case .advanced: if index < Self.mainLifts { exercises[index].sets += 1 }
      }
    }
  }

  private func simplerForm(of exercise: Exercise, from catalogue: Catalogue) -> Exercise {
    guard exercise.equipment.needsTechnique else { return exercise }
    return catalogue.substitute(for: exercise) { other in
      !other.equipment.needsTechnique && !exercises.contains { $0.exercise.id == other.id }
    } ?? exercise
  }

  /// Other goals than muscle lift lighter, rest less, and end with steady cardio.
  fileprivate mutating func shape(for goal: Goal, at location: Location, from catalogue: Catalogue)
  {
    guard goal != .buildMuscle else { return }
    let (reps, longestRest, minutes): (ClosedRange<Int>, Int, Int) =
      goal == .loseWeight ? (10...12, 75, 20) : (8...12, 90, 10)
    for (index, entry) in exercises.enumerated() {
      exercises[index].restSeconds = min(entry.restSeconds, longestRest)
      if case .reps(let written) = entry.effort, entry.exercise.equipment.isWeighted,
        written.lowerBound < reps.lowerBound
      {
        exercises[index].effort = .reps(reps)
      }
    }
    guard !exercises.contains(where: { $0.exercise.muscle == .cardio }) else { return }
    let cardio: [Exercise] = catalogue.exercises.filter {
      $0.muscle == .cardio && $0.suits([], at: location)
    }
    if let steady = cardio.first(where: { $0.equipment == .machine }) ?? cardio.first {
      exercises.append(Prescription(steady, once: minutes * 60))
    }
  }
}
