import PacerSystem

/// One line of a catalogue. Its muscle group and equipment are its category.
struct Exercise: Sendable, Equatable {
  enum Muscle: String, Choice {
    case chest, back, shoulders, biceps, triceps, quads, hamstrings, glutes, calves, core, cardio

    static let noun: String = "muscle group"
  }

  enum Equipment: String, Choice {
    case bodyweight, band, dumbbell, kettlebell, barbell, cable, machine, bar

    static let noun: String = "equipment"

    var isAtHome: Bool { [.bodyweight, .band, .dumbbell].contains(self) }
    /// Whether it gets harder by adding weight.
    var isWeighted: Bool { ![.bodyweight, .band, .bar].contains(self) }
    /// Whether it moves a weight, or the whole body's.
    var isLoaded: Bool { isWeighted || self == .bar }
    /// Whether it asks for technique or strength that a beginner has yet to build.
    var needsTechnique: Bool { self == .barbell || self == .bar }
  }

  enum Mark: String, Choice {
    case timed
    /// Jumps, lunges and the like, which are hard on joints and balance.
    case impact
    /// Too heavy, fast or difficult for anyone who is held back.
    case demanding

    static let noun: String = "mark"
  }

  let id: String
  let name: String
  let muscle: Muscle
  let equipment: Equipment
  /// The injuries with which it should not be done.
  let conflicts: Set<Injury>
  let marks: Set<Mark>
  /// Whether it is counted in seconds.
  let isTimed: Bool

  init(cells: [String]) throws {
    guard (4...6).contains(cells.count), !cells[0].isEmpty, !cells[1].isEmpty else {
      throw Failure.input(
        "expected id | name | muscle group | equipment | injuries",
        remedy: "Write it like: push-up | Push-up | chest | bodyweight | shoulder, wrist")
    }
    id = cells[0].lowercased()
    name = cells[1]
    muscle = try Muscle(parsing: cells[2])
    equipment = try Equipment(parsing: cells[3])
    let injuries: String = cells.dropFirst(4).first ?? ""
    conflicts = ["none", "-"].contains(injuries.lowercased()) ? [] : try PlanFile.list(injuries)
    marks = try PlanFile.list(cells.dropFirst(5).first ?? "")
    isTimed = muscle == .cardio || marks.contains(.timed)
  }

  func suits(_ injuries: Set<Injury>, at location: Location, within restraint: Restraint? = nil)
    -> Bool
  {
    conflicts.isDisjoint(with: injuries) && (location == .gym || equipment.isAtHome)
      && restraint?.allows(self) != false
  }
}

package struct ExerciseListing: Record {
  package let id: String
  package internal(set) var name: String
  let muscle: Exercise.Muscle
  let equipment: Exercise.Equipment
  let timed: Bool
  let conflicts: [Injury]

  init(_ exercise: Exercise) {
    (id, name, muscle) = (exercise.id, exercise.name, exercise.muscle)
    (equipment, timed) = (exercise.equipment, exercise.isTimed)
    conflicts = Injury.allCases.filter(exercise.conflicts.contains)
  }
}

/// The exercises of all `.exercises` files.
struct Catalogue: Sendable {
  private(set) var exercises: [Exercise] = []
  private var positions: [String: Int] = [:]

  init(_ files: [PlanFile]) throws {
    var origins: [(file: PlanFile, line: PlanFile.Line)] = []
    for file in files {
      for line in file.lines {
        try file.reading(line) {
          let exercise = try Exercise(cells: line.cells)
          if let first = positions.updateValue(exercises.count, forKey: exercise.id) {
            let place: String = origins[first].file.place(of: origins[first].line)
            throw Failure.input(
              "\(exercise.id.quoted) is already listed at \(place)",
              remedy: "Give it another id, or replace that file with one of the same name.")
          }
          exercises.append(exercise)
          origins.append((file, line))
        }
      }
    }
  }

  func find(_ id: String) -> Exercise? { positions[id.lowercased()].map { exercises[$0] } }

  func exercise(_ id: String) throws -> Exercise {
    guard let exercise = find(id) else {
      throw Failure.unknown("exercise", id, among: exercises.map(\.id))
    }
    return exercise
  }

  /// The closest exercise for the same muscle among those allowed. Ties go to the first listed.
  func substitute(for original: Exercise, where isAllowed: (Exercise) -> Bool) -> Exercise? {
    func distance(_ other: Exercise) -> [Int] {
      [
        other.isTimed != original.isTimed, other.equipment.isLoaded != original.equipment.isLoaded,
        other.equipment != original.equipment, other.equipment == .bodyweight,
      ].map { $0 ? 1 : 0 }
    }
    return exercises.filter { $0.muscle == original.muscle && isAllowed($0) }
      .min { distance($0).lexicographicallyPrecedes(distance($1)) }
  }
}
