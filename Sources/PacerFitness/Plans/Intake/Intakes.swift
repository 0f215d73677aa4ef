import PacerEngine
import PacerStore

package struct Intakes: Feature {
  let scope: Scope

  /// Empty for a member who has answered nothing.
  package func get(_ member: MemberKey) throws -> Intake {
    try db.first("SELECT * FROM pacer_intakes WHERE member = \(member)", as: Intake.init)
      ?? Intake()
  }

  /// Adds to the member's earlier answers, and gives them the plan that those now call for.
  package func save(_ answers: Intake, of member: Member) throws {
    guard !answers.isEmpty else { return }
    let earlier: Intake = try get(member.key)
    let intake: Intake = earlier.merging(answers)
    guard intake != earlier else { return }
    let injuries: String? = intake.injuries?.map(\.rawValue).sorted().joined(separator: ",")
    try db.run(
      """
      REPLACE INTO pacer_intakes (member, gender, goal, location, age, weight_kg, height_cm,
        experience, days, injuries, activity)
      VALUES (\(member.key), \(intake.gender), \(intake.goal), \(intake.location), \(intake.age),
        \(intake.weight), \(intake.height), \(intake.experience), \(intake.days), \(injuries),
        \(intake.activity))
      """)
    try scope.plans.request(for: member.key, at: now)
  }
}

extension Intake {
  fileprivate init(row: Row) throws {
    gender = try row["gender"]
    goal = try row["goal"]
    location = try row["location"]
    age = try row["age"]
    weight = try row["weight_kg"]
    height = try row["height_cm"]
    experience = try row["experience"]
    days = try row["days"]
    activity = try row["activity"]
    let names: String? = try row["injuries"]
    injuries = try names.map { list in
      Set(try list.split(separator: ",").map { try Injury(parsing: String($0)) })
    }
  }
}

extension Scope {
  package var intakes: Intakes { Intakes(scope: self) }
}
