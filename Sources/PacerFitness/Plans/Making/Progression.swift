import PacerSystem

/// How a plan gets harder. A template is level 0, and each level raises one thing per exercise:
/// the time of a timed one, the load of a weighted one, and the reps of the rest.
struct Progression: Hashable, Sendable {
  /// The share of a plan's workouts that must be logged to earn the next level.
  let loggedPercent: Int
  let maximumLevel: Int
  let loadStepPercent: Int
  let timeStepPercent: Int
  let repStep: Int
  /// From this level on, exercises done in several sets get one more.
  let extraSetLevel: Int

  init(_ section: SettingsSection) throws {
    loggedPercent = try section.value("ProgressAtPercent", default: 50, in: 0...100)
    maximumLevel = try section.value("MaximumLevel", default: 6, in: 0...50)
    loadStepPercent = try section.value("LoadStepPercent", default: 3, in: 0...10)
    timeStepPercent = try section.value("TimeStepPercent", default: 10, in: 0...25)
    repStep = try section.value("RepStep", default: 1, in: 0...5)
    extraSetLevel = try section.value("ExtraSetLevel", default: 4, in: 1...100)
  }

  func level(after plan: Plan, logged: Int) -> Int {
    let isEarned: Bool = logged > 0 && logged * 100 >= plan.planned * loggedPercent
    return min(isEarned ? plan.level + 1 : plan.level, maximumLevel)
  }

  func raise(_ base: Prescription, to level: Int) -> Prescription {
    var raised: Prescription = base
    if base.sets > 1, level >= extraSetLevel { raised.sets += 1 }
    switch base.effort {
    case .seconds(let seconds):
      raised.effort = .seconds(seconds + seconds * level * timeStepPercent / 100)
    case .reps where base.exercise.equipment.isWeighted:
      raised.addedLoadPercent = level * loadStepPercent
    case .reps(let reps):
      raised.effort = .reps(reps.lowerBound + level * repStep...reps.upperBound + level * repStep)
    }
    return raised
  }
}
