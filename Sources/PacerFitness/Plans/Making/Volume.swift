import PacerSystem

/// Weekly sets for each major muscle group, beside those that the template asks for.
struct Volume {
  /// Those whose weekly sets a plan must keep.
  enum MajorMuscle: String, Choice {
    case chest, back, shoulders, quads, hamstrings, glutes

    static let noun: String = "major muscle group"

    /// Its main lifts are those with a load. They are lost if an injury took some and none is left.
    func hasLostMainLifts(
      of template: [Prescription], to injuries: Set<Injury>, leaving week: [Prescription]
    ) -> Bool {
      func lifts(in entries: [Prescription]) -> [Exercise] {
        entries.map(\.exercise).filter { $0.muscle.rawValue == rawValue && $0.equipment.isLoaded }
      }
      return lifts(in: week).isEmpty
        && lifts(in: template).contains { !$0.conflicts.isDisjoint(with: injuries) }
    }
  }

  struct WeeklySets: Record {
    let sets: Int
    let target: Int
  }

  typealias Table = PerChoice<MajorMuscle, WeeklySets>

  let muscles: Table

  init(of week: [Prescription], against template: [Prescription]) {
    muscles = Table { muscle in
      func sets(in entries: [Prescription]) -> Int {
        entries.reduce(0) { $0 + ($1.exercise.muscle.rawValue == muscle.rawValue ? $1.sets : 0) }
      }
      return WeeklySets(sets: sets(in: week), target: sets(in: template))
    }
  }

  func isWithin(percent: Int) -> Bool {
    muscles.entries.map(\.value).allSatisfy {
      abs($0.sets - $0.target) * 100 <= $0.target * percent
    }
  }
}
