import PacerSystem
import Testing

@testable import PacerFitness

struct IntakeTests {
  @Test(arguments: [
    (Intake.Question.gender, "F", "female"), (.gender, "Kadın", "female"),
    (.goal, "Weight loss", "lose_weight"), (.goal, " Build Muscle ", "build_muscle"),
    (.location, "GYM", "gym"), (.age, "٣٤", "34"), (.age, "34.0", "34"),
    (.days, "3 days/week", "3"),
    (.weight, "82,5 kg", "82.5"), (.weight, "180 lbs", "81.6"), (.height, "180.5 cm", "180.5"),
    (.height, "1,805", "180.5"), (.height, "5'11\"", "180.3"),
    (.activity, "Very Active", "very_active"),
    (.injuries, "Knee; lower back", #"["knee","lower_back"]"#), (.injuries, "none", "[]"),
    (.injuries, "Left wrist and neck pain", #"["neck","wrist"]"#),
  ])
  func readsAnswersAsTyped(question: Intake.Question, text: String, expected: String) throws {
    var intake = Intake()
    try intake.answer(question, with: text)
    let given = IntakeReport(intake, plan: PlanStatus(status: .generating)).answers.json.fields
      .filter { $0.value != .null }
    #expect(given.map(\.value.plainText) == [expected])
    #expect(given.allSatisfy { $0.name.hasPrefix(question.rawValue) })
  }

  @Test(arguments: [
    (Intake.Question.days, "1"), (.days, "7"), (.days, "3-4"), (.days, "2.5"), (.age, "-3"),
    (.age, "99999999999999999999999"), (.weight, "nan"), (.weight, "80 cm"), (.height, "5.11"),
    (.goal, "fly"), (.injuries, "knee, hip"), (.injuries, "pain"), (.injuries, "no knee"),
  ])
  func refusesWhatItCannotRead(question: Intake.Question, text: String) {
    var intake = Intake()
    #expect(throws: Failure.self) { try intake.answer(question, with: text) }
    #expect(intake.isEmpty)
  }

  @Test func savingKeepsEarlierAnswers() throws {
    var intake = Intake.starter()
    (intake.age, intake.weight, intake.height, intake.days) = (30, 82.5, 180, 4)
    (intake.experience, intake.activity, intake.injuries) = (.advanced, .light, [.knee, .neck])
    let world = try World()
    let member = try world.join("nour") { $0.intake = intake }
    try world.update(member) {
      try $0.intake.answer(.weight, with: "80")
      try $0.intake.answer(.injuries, with: " ")
    }
    intake.weight = 80
    #expect(try world.write { try $0.intakes.get(member) } == intake)
  }
}
