import PacerSystem

/// A plan as its coach wrote it, before swaps and injuries.
package struct WrittenPlan: Record {
  struct WrittenWorkout: Record {
    let day: Int
    let title: String
    let exercises: [ExerciseEntry]
  }

  let title: String
  let workouts: [WrittenWorkout]
}

extension PlanTemplate {
  private static let longestTitle: Int = 120
  private static let mostExercises: Int = 30

  /// Reads a coach's plan, in the shape that plans are shown in, so one can be edited and sent
  /// back. Fields that only a shown plan has are passed over.
  init(written plan: JSON, catalogue: Catalogue) throws {
    let given: [JSON] = plan["workouts"].elements
    guard (1...Self.daysInWeek).contains(given.count) else {
      throw Failure.input("workouts must list 1 to \(Self.daysInWeek) days")
    }
    let workouts: [Workout] = try given.enumerated().map { index, workout in
      try locating("workouts[\(index)]") { try Self.workout(workout, catalogue: catalogue) }
    }
    guard Set(workouts.map(\.day)).count == workouts.count else {
      throw Failure.input("two workouts have the same day", remedy: "List each day once.")
    }
    self.init(
      name: "", path: "", title: try Self.title(of: plan), version: 1,
      audience: Audience(kind: .coach, location: .gym, goals: [], genders: [], experience: []),
      workouts: workouts.sorted { $0.day < $1.day })
  }

  /// What `init(written:catalogue:)` reads.
  var written: WrittenPlan {
    WrittenPlan(
      title: title,
      workouts: workouts.map {
        .init(day: $0.day, title: $0.title, exercises: $0.exercises.map(ExerciseEntry.init))
      })
  }

  private static func workout(_ given: JSON, catalogue: Catalogue) throws -> Workout {
    var workout = Workout(
      day: try number("day", of: given, in: 1...daysInWeek), title: try title(of: given))
    let entries: [JSON] = given["exercises"].elements
    guard (1...mostExercises).contains(entries.count) else {
      throw Failure.input("exercises must list 1 to \(mostExercises) exercises")
    }
    for (index, entry) in entries.enumerated() {
      try locating("exercises[\(index)]") {
        try workout.add(Prescription(cells: cells(of: entry), catalogue: catalogue), at: .gym)
      }
    }
    return workout
  }

  /// The entry as a line of a template, whose reader checks the ranges.
  private static func cells(of entry: JSON) throws -> [String] {
    func amount(_ name: String) throws -> Int { try number(name, of: entry, in: 0...86_400) }
    let efforts: [String] = ["reps", "min_reps", "seconds"].filter { entry[$0] != .null }
    let effort: String =
      switch efforts {
      case ["reps"]: "\(try amount("reps"))"
      case ["min_reps"]: "\(try amount("min_reps"))-\(try amount("max_reps"))"
      case ["seconds"]: "\(try amount("seconds"))s"
      default: throw Failure.input("give one of reps, min_reps with max_reps, or seconds")
      }
    return [
      entry["id"].plainText, "\(try amount("sets")) x \(effort)", "\(try amount("rest_seconds"))s",
    ]
  }

  private static func number(_ name: String, of object: JSON, in range: ClosedRange<Int>) throws
    -> Int
  {
    guard let number = object[name].int else {
      throw Failure.input("\(name) must be a whole number")
    }
    return try locating(name) { try number.within(range) }
  }

  private static func title(of object: JSON) throws -> String {
    guard let title = object["title"].string?.trimmed.nonEmpty,
      title.unicodeScalars.count <= longestTitle,
      !title.unicodeScalars.contains(where: { $0.properties.generalCategory == .control })
    else { throw Failure.input("title must be one line of 1 to \(longestTitle) characters") }
    return title
  }
}
