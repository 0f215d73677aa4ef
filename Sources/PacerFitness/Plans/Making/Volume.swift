import PacerSystem

/// Weekly sets for each major muscle group, beside those that the template asks for.
struct Volume: JSONValue {
  private let muscles: [(muscle: Exercise.Muscle, sets: Int, target: Int)]

  init(of week: [Prescription], against template: [Prescription]) {
    muscles = Exercise.Muscle.major.map { muscle in
      func sets(in entries: [Prescription]) -> Int {
        entries.reduce(0) { $0 + ($1.exercise.muscle == muscle ? $1.sets : 0) }
      }
      return (muscle, sets(in: week), sets(in: template))
    }
  }

  func isWithin(percent: Int) -> Bool {
    muscles.allSatisfy { abs($0.sets - $0.target) * 100 <= $0.target * percent }
  }

  var json: JSON {
    .object(
      muscles.map {
        JSON.Field($0.muscle.rawValue, ["sets": $0.sets, "target": $0.target] as JSON)
      })
  }
}
