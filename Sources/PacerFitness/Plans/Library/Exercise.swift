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
  }

  let id: String
  let name: String
  let muscle: Muscle
  let equipment: Equipment
  /// The injuries with which it should not be done.
  let conflicts: Set<Injury>

  init(cells: [String]) throws {
    guard (4...5).contains(cells.count), !cells[0].isEmpty, !cells[1].isEmpty else {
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
          let exercise: Exercise = try Exercise(cells: line.cells)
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

  func exercise(_ id: String) throws -> Exercise {
    guard let position = positions[id.lowercased()] else {
      throw Failure.unknown("exercise", id, among: exercises.map(\.id))
    }
    return exercises[position]
  }
}
