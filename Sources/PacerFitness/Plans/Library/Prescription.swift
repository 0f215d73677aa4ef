import PacerSystem
import PacerTime

/// An exercise and how much of it to do: `goblet-squat | 3 x 8-12 | 90s`.
struct Prescription: Sendable {
  enum Effort: Sendable {
    case reps(ClosedRange<Int>)
    case seconds(Int)
  }

  private(set) var exercise: Exercise
  var sets: Int
  var effort: Effort
  var restSeconds: Int
  /// Over the weight that the member used at level 0.
  var addedLoadPercent: Int = 0

  init(cells: [String], catalogue: Catalogue) throws {
    let amount: [Substring] = cells.dropFirst().first?.split { "xX×".contains($0) } ?? []
    guard cells.count == 3, amount.count == 2 else {
      throw Failure.input(
        "expected exercise | sets x reps or time | rest",
        remedy: "Write it like 'push-up | 3 x 8-12 | 60s' or 'plank | 3 x 30s | 45s'.")
    }
    exercise = try catalogue.exercise(cells[0])
    sets = try locating("sets") { try Int(parsing: String(amount[0])).within(1...10) }
    effort = try Self.effort(amount[1].trimmed)
    restSeconds = try locating("rest") {
      try Span(parsing: cells[2]).within(Span.zero...Span.minutes(10)).wholeSeconds
    }
  }

  init(_ exercise: Exercise, once seconds: Int) {
    (self.exercise, sets, effort, restSeconds) = (exercise, 1, .seconds(seconds), 0)
  }

  /// The same sets, effort and rest for another exercise. Reps and seconds do not convert, so the
  /// effort is reset to a default if only one of the two exercises is timed.
  func inherited(by other: Exercise) -> Prescription {
    var heir: Prescription = self
    heir.exercise = other
    if other.isTimed != exercise.isTimed {
      heir.effort = other.isTimed ? .seconds(30) : .reps(8...12)
    }
    // Nobody does burpees for as long as they walk, so the time is spent in short rounds.
    if case .seconds(let time) = heir.effort, time > 90, other.marks.contains(.demanding),
      !exercise.marks.contains(.demanding)
    {
      (heir.sets, heir.effort, heir.restSeconds) = (min(10, sets * time / 90), .seconds(30), 60)
    }
    return heir
  }

  private static func effort(_ text: String) throws -> Effort {
    if text.last?.isLetter == true {
      return try locating("time") {
        .seconds(try Span(parsing: text).within(Span.seconds(5)...Span.hours(2)).wholeSeconds)
      }
    }
    return try locating("reps") {
      let (low, high): (String, String) = text.cut(at: "-") ?? text.cut(at: "–") ?? (text, text)
      let fewest: Int = try Int(parsing: low).within(1...100)
      return .reps(fewest...(try Int(parsing: high).within(fewest...100)))
    }
  }
}

/// A prescription as it is stored and shown. It has either reps or seconds.
package struct ExerciseEntry: Record {
  let id: String
  package internal(set) var name: String
  let muscle: Exercise.Muscle
  let equipment: Exercise.Equipment
  package let sets: Int
  @Omitted package var minReps: Int? = nil
  @Omitted package var maxReps: Int? = nil
  @Omitted package var seconds: Int? = nil
  package let addedLoadPercent: Int
  package let restSeconds: Int

  init(_ prescription: Prescription) {
    let exercise: Exercise = prescription.exercise
    (id, name, muscle, equipment) = (
      exercise.id, exercise.name, exercise.muscle, exercise.equipment
    )
    (sets, addedLoadPercent) = (prescription.sets, prescription.addedLoadPercent)
    restSeconds = prescription.restSeconds
    switch prescription.effort {
    case .reps(let reps): (minReps, maxReps) = (reps.lowerBound, reps.upperBound)
    case .seconds(let time): seconds = time
    }
  }
}
