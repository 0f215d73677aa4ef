import PacerStore
import PacerSystem

extension PlanTemplate {
  init(named name: String, file: PlanFile, catalogue: Catalogue) throws {
    let top: ArraySlice<PlanFile.Line> = file.lines.prefix { $0.heading == nil }
    let header = try Header(top, of: file)
    let audience = Audience(
      kind: try header.required(.kind), location: try header.required(.location),
      goals: try header.list(.goal), genders: try header.list(.gender),
      experience: try header.list(.experience))
    guard audience.kind != .coach else {
      throw Failure.input(
        "a template cannot be a coach's plan",
        remedy: "Write Kind=starter or Kind=customised."
      ).at("\(file.path):1")
    }
    self.init(
      name: name, path: file.path, title: try header.required(.title),
      version: try header.required(.version), audience: audience,
      workouts: try Self.workouts(
        file.lines[top.endIndex...], of: file, at: audience.location, catalogue: catalogue))
    guard audience.kind == .starter || Intake.dayCounts.contains(workouts.count) else {
      throw Failure.input(
        "no member can ask for \(workouts.count.counting("workout")) a week",
        remedy: "Give a customised template 2 to 6 days."
      ).at("\(file.path):1")
    }
  }

  private static func workouts(
    _ lines: ArraySlice<PlanFile.Line>, of file: PlanFile, at location: Location,
    catalogue: Catalogue
  ) throws -> [Workout] {
    var workouts: [Workout] = []
    var rest: ArraySlice<PlanFile.Line> = lines
    while let line = rest.popFirst(), let heading = line.heading {
      var workout: Workout = try file.reading(line) { try Workout(heading, after: workouts.last) }
      while let entry = rest.first, entry.heading == nil {
        rest.removeFirst()
        try file.reading(entry) {
          try workout.add(Prescription(cells: entry.cells, catalogue: catalogue), at: location)
        }
      }
      guard !workout.exercises.isEmpty else {
        throw Failure.input("day \(workout.day) has no exercises", remedy: "Leave rest days out.")
          .at(file.place(of: line))
      }
      workouts.append(workout)
    }
    guard !workouts.isEmpty else {
      throw Failure.input(
        "there are no workouts", remedy: "Start one with [Day 1: Full body]."
      ).at("\(file.path):1")
    }
    return workouts
  }
}

extension PlanTemplate.Workout {
  fileprivate init(_ heading: String, after previous: Self?) throws {
    guard let (label, title) = heading.cut(at: ":"), label.lowercased().hasPrefix("day"),
      let day = Int(label.dropFirst(3).trimmed), (1...PlanTemplate.daysInWeek).contains(day),
      let title = title.trimmed.nonEmpty
    else {
      throw Failure.input(
        "\(heading.quoted) is not a workout's heading",
        remedy: "Write it like [Day 1: Full body], with a day from 1 to 7.")
    }
    if let previous, day <= previous.day {
      throw Failure.input(
        "day \(day) comes after day \(previous.day)", remedy: "List each day once, in order.")
    }
    self.init(day: day, title: title)
  }

  mutating func add(_ entry: Prescription, at location: Location) throws {
    let exercise: Exercise = entry.exercise
    guard location == .gym || exercise.equipment.isAtHome else {
      throw Failure.input(
        "\(exercise.id.quoted) needs gym equipment (\(exercise.equipment.rawValue))",
        remedy: "A home plan may use bodyweight, band and dumbbell exercises.")
    }
    guard !exercises.contains(where: { $0.exercise.id == exercise.id }) else {
      throw Failure.input(
        "\(exercise.id.quoted) is in day \(day) twice", remedy: "Give it more sets instead.")
    }
    exercises.append(entry)
  }
}

/// The `Key=value` lines above the first workout.
private struct Header {
  enum Field: String, Choice {
    case title = "Title"
    case version = "Version"
    case kind = "Kind"
    case location = "Location"
    case goal = "Goal"
    case gender = "Gender"
    case experience = "Experience"

    static let noun: String = "key"
  }

  private let file: PlanFile
  private var entries: [Field: (line: PlanFile.Line, value: String)] = [:]

  init(_ lines: ArraySlice<PlanFile.Line>, of file: PlanFile) throws {
    self.file = file
    for line in lines {
      try file.reading(line) {
        guard let (key, value) = line.assignment else {
          throw Failure.input(
            "expected Key=value", remedy: "Exercises go under a heading like [Day 1: Full body].")
        }
        if let first = entries.updateValue((line, value), forKey: try Field(parsing: key)) {
          throw Failure.input(
            "\(key) is already given on line \(first.line.number)", remedy: "Keep one of them.")
        }
      }
    }
  }

  func required<Value: Parsable>(_ field: Field) throws -> Value {
    guard let (line, value) = entries[field], !value.isEmpty else {
      throw Failure.input(
        "no \(field.rawValue) is given",
        remedy: "Add \(field.rawValue)= above the first workout."
      ).at("\(file.path):\(entries[field]?.line.number ?? 1)")
    }
    return try file.reading(line) { try Value(parsing: value) }
  }

  func list<Value: Parsable & Hashable>(_ field: Field) throws -> Set<Value> {
    guard let (line, value) = entries[field] else { return [] }
    return try file.reading(line) { try PlanFile.list(value) }
  }
}
