import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime
import Testing

@testable import PacerFitness

struct ProgressionTests {
  @Test(arguments: [(0, 0), (2, 0), (3, 1), (12, 1)])
  func needsHalfOfSixWorkouts(logged: Int, level: Int) throws {
    let world = try World()
    let member = try world.joinWithPlan()
    try world.logWorkouts(logged, by: member)
    try world.live(until: "2027-02-08T00:00:00Z")
    #expect(try world.events("plan.refreshed").map { $0["data"]["level"].int } == [level, level])
  }

  @Test func stopsAtTheCap() throws {
    let world = try World()
    let member = try world.joinWithPlan()
    for _ in 1...8 {
      try world.logWorkouts(6, by: member)
      try world.tick(at: world.planReport(member)["refreshes_at"].plainText)
    }
    let levels = try world.events("plan.refreshed").map { $0["data"]["level"].int }
    #expect(levels == [1, 2, 3, 4, 5, 6, 6, 6])
    let exercises = try world.currentPlan(member)["workouts"].elements.flatMap {
      $0["exercises"].elements
    }
    func amounts(_ id: String, _ names: String...) -> [Int?] {
      names.map { name in exercises.first { $0["id"].string == id }?[name].int }
    }
    #expect(amounts("goblet-squat", "sets", "max_reps", "added_load_percent") == [4, 12, 18])
    #expect(amounts("dead-bug", "sets", "max_reps", "added_load_percent") == [3, 16, 0])
    #expect(amounts("plank", "sets", "seconds") == [3, 48])
  }

  @Test func workoutCountsOnceInThePlanOfItsTime() throws {
    let world = try World()
    let member = try world.joinWithPlan()
    func log(_ id: String, at text: String) throws -> Bool {
      try world.write { try $0.habits.logWorkout(by: member, at: time(text), id: id) }
    }
    try world.jump(to: "2027-01-25T00:00:00Z")
    #expect(try log("late", at: "2027-01-23T20:59:59Z"))
    #expect(try log("first", at: "2027-01-23T21:00:00Z"))
    #expect(try !log("first", at: "2027-01-24T10:00:00Z"))
    #expect(throws: Refusal.self) { try log("tomorrow", at: "2027-01-26T00:00:00Z") }
    #expect(throws: Refusal.self) { try log("", at: "2027-01-24T10:00:00Z") }
    #expect(try world.planReport(member)["workouts_logged"].int == 1)
  }

  @Test func oldPlanOutlivesItsTemplate() throws {
    let world = try World()
    let member = try world.joinWithPlan()
    _ = try world.joinWithPlan("omar")
    let original = try world.app.read(member, from: world.store) {
      try $0.plans.plan(1, of: $1).json
    }
    try world.tick(at: "2027-01-24T00:00:00Z")
    #expect(try world.records("SELECT key FROM pacer_routines").count == 1)

    let text = "Title=New\nVersion=2\nKind=starter\nLocation=gym\n[Day 2: A]\nplank | 1 x 9s | 0"
    let settings = try FitnessSettings(
      Settings([]), files: [("own/starter-build-muscle-gym.plan", text)], for: .fitness)
    let edited = Fitness(.fitness, settings: settings, key: .random(), texts: world.app.texts)
    try world.jump(to: "2027-02-07T00:00:00Z")
    let (first, current) = try edited.read(member, from: world.store) {
      (try $0.plans.plan(1, of: $1).json, try $0.plans.running(for: $1).json)
    }
    #expect(first == original)
    #expect(current["version"].int == 2)
    #expect(current["workouts"].elements.count == 1)
  }
}
