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

  /// Adds to the member's earlier answers. Their plan follows when they are next settled.
  package func answer(_ answers: Intake, for member: SettledMember) throws {
    try save(answers, of: member.key, isImported: false)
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

  /// Whether `answers` add anything to the member's earlier ones.
  func areChanged(by answers: Intake, of member: MemberKey) throws -> Bool {
    guard !answers.isEmpty else { return false }
    let earlier: Intake = try get(member)
    return earlier.merging(answers) != earlier
  }

  func save(_ fields: MemberFields, of member: MemberKey) throws {
    try save(fields.intake, of: member, isImported: fields.isImported)
  }

  private func save(_ answers: Intake, of member: MemberKey, isImported: Bool) throws {
    guard !answers.isEmpty else { return }
    let earlier: Intake = try get(member)
    let intake: Intake = earlier.merging(answers)
    guard intake != earlier else { return }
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
    // Imported answers were given long ago, and a rule on the event would write to the whole list.
    guard !isImported else { return }
    // An answer cannot be taken back, so each intake becomes complete only once.
    for stage in Intake.Stage.allCases where intake.completes(stage) && !earlier.completes(stage) {
      try scope.record("intake.completed", about: member, ["intake": stage])
    }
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
