import PacerMembers

/// A member as the making of their plan sees them.
struct Trainee {
  /// Their answers, less what is held back.
  let intake: Intake
  private let cautions: [FlagReason]
  private let restraint: Restraint?
  private let settings: PlanSettings

  init(_ answers: Intake, _ physique: Physique, settings: PlanSettings) {
    self.settings = settings
    cautions = settings.holdingBack.reasons(for: physique, answers.experience)
    restraint = settings.holdingBack.restraint(for: cautions, physique)
    var intake: Intake = answers
    if let restraint {
      intake.days = answers.days.map { min($0, restraint.mostDays) }
      intake.experience = answers.experience.map { _ in .beginner }
    }
    if answers.goal == .loseWeight, cautions.contains(.minor) || cautions.contains(.underweight) {
      intake.goal = .stayFit
    }
    self.intake = intake
  }

  /// Nil before the first intake.
  func template(in collection: PlanCollection, mayBeCustomised: () throws -> Bool) rethrows
    -> PlanTemplate?
  {
    if let customised = collection.customised(for: intake), try mayBeCustomised() {
      return customised
    }
    return collection.starter(for: intake)
  }

  /// The level is lowered to the highest that this member may have.
  func routine(
    from template: PlanTemplate, level: Int, choices: SlotChoices, for member: MemberKey,
    library: PlanLibrary
  ) throws -> FittedRoutine {
    let kind: Plan.Kind = template.audience.kind
    let catalogue: Catalogue = try library.collection().catalogue
    let recipe = Routine.Recipe(
      template: template.name, goal: intake.goal,
      experience: kind == .customised ? intake.experience : nil,
      location: intake.location ?? .gym, injuries: intake.injuries ?? [], restraint: restraint,
      choices: choices,
      level: restraint == nil ? level : min(level, settings.holdingBack.maximumLevel),
      progression: settings.progression, tolerancePercent: settings.volumeTolerancePercent,
      lightRestSeconds: settings.lightRest.wholeSeconds, owner: kind == .coach ? member : nil)
    func make() -> Routine { Routine(recipe, from: template, catalogue: catalogue) }
    let isCommon: Bool = recipe.owner == nil && choices.isEmpty
    let routine: Routine = isCommon ? library.routines.value(for: recipe, make: make) : make()
    return FittedRoutine(
      routine: routine, level: recipe.level,
      reasons: (kind == .coach ? [] : cautions) + routine.shortfalls)
  }

  /// Whether an exercise may take another's place, by a swap or as a substitute.
  func mayDo(_ exercise: Exercise) -> Bool {
    exercise.suits(intake.injuries ?? [], at: intake.location ?? .gym, within: restraint)
  }

  /// Whether anything about them can change a template or flag it.
  var needsCare: Bool { restraint != nil || intake.injuries?.isEmpty == false }
}

/// A routine, with what belongs to one member's plan and so is not shared with it.
struct FittedRoutine {
  let routine: Routine
  let level: Int
  let reasons: [FlagReason]
}
