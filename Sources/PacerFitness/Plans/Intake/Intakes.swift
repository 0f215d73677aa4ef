import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

package struct Intakes: Operations {
  package let scope: Scope

  /// Empty for a member who has answered nothing.
  package func get(_ member: MemberKey) throws -> Intake {
    try db.first("SELECT * FROM pacer_intakes WHERE member = \(member)", as: Intake.init)
      ?? Intake()
  }

  /// Adds to the member's earlier answers, and gives them the plan that those now call for.
  package func answer(_ answers: Intake, for member: SettledMember) throws {
    try save(answers, of: member.key)
  }

  /// From an object with nothing else in it.
  func read(_ answers: JSON) throws -> Intake {
    guard case .object(let given) = answers else {
      throw Failure.input("this is not a JSON object", remedy: #"Write it like {"age": 31}."#)
    }
    let questions: [String] = Intake.Question.allCases.map(\.rawValue)
    for answer in given
    where !questions.contains(scope.app.features.field(named: answer.name)?.name ?? "") {
      throw Failure.unknown("question", answer.name, among: questions)
    }
    return try MemberFields(json: answers, among: scope.app.features).intake
  }

  /// Nil if `answers` add nothing to the member's earlier ones.
  func merging(_ answers: Intake, of member: MemberKey) throws -> Intake? {
    guard !answers.isEmpty else { return nil }
    let earlier: Intake = try get(member)
    let merged: Intake = earlier.merging(answers)
    return merged == earlier ? nil : merged
  }

  func save(_ answers: Intake, of member: MemberKey) throws {
    guard let intake = try merging(answers, of: member) else { return }
    let injuries: String? = intake.injuries?.map(\.rawValue).sorted().joined(separator: ",")
    try db.run(
      """
      REPLACE INTO pacer_intakes (member, gender, goal, location, age, weight_kg, height_cm,
        experience, days, injuries, activity)
      VALUES (\(member), \(intake.gender), \(intake.goal), \(intake.location), \(intake.age),
        \(intake.weight), \(intake.height), \(intake.experience), \(intake.days), \(injuries),
        \(intake.activity))
      """)
    try scope.plans.scheduleGeneration(for: member)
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
