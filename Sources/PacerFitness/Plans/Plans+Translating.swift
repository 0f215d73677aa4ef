import PacerDelivery

/// Plans are stored in English, and shared among members. They are translated as they are read.
extension Plans {
  private var pack: LanguagePack { get throws { try scope.app.languages.pack(of: scope.reader) } }

  func shown(_ summary: PlanSummary) throws -> PlanSummary {
    var shown: PlanSummary = summary
    shown.title = try pack.term(summary.title)
    return shown
  }

  func shown(_ contents: PlanContents) throws -> PlanContents {
    var (shown, pack): (PlanContents, LanguagePack) = (contents, try pack)
    for (day, workout) in contents.workouts.enumerated() {
      shown.workouts[day].title = pack.term(workout.title)
      for (index, exercise) in workout.exercises.enumerated() {
        shown.workouts[day].exercises[index].entry.name = pack.term(exercise.entry.name)
      }
    }
    return shown
  }

  func listing(of exercise: Exercise) throws -> ExerciseListing {
    var listing = ExerciseListing(exercise)
    listing.name = try pack.term(exercise.name)
    return listing
  }
}

extension PlanCollection {
  /// All that a language may translate.
  var terms: [String] {
    catalogue.exercises.map(\.name) + templates.flatMap { [$0.title] + $0.workouts.map(\.title) }
  }
}
