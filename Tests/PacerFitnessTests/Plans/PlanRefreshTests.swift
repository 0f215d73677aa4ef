import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime
import Testing

@testable import PacerFitness

struct PlanRefreshTests {
  @Test(arguments: [
    ("Asia/Riyadh", "2027-01-10T12:00:00Z", "2027-01-23T21:00:00Z", "2027-02-06T21:00:00Z"),
    // Already the 11th in Istanbul.
    ("Europe/Istanbul", "2027-01-10T21:00:00Z", "2027-01-24T21:00:00Z", "2027-02-07T21:00:00Z"),
    // 30 April has no midnight in Cairo, and 28 October has its last hour twice.
    ("Africa/Cairo", "2027-04-16T12:00:00Z", "2027-04-29T22:00:00Z", "2027-05-13T21:00:00Z"),
    ("Africa/Cairo", "2027-10-15T12:00:00Z", "2027-10-28T22:00:00Z", "2027-11-11T22:00:00Z"),
    ("UTC", "2028-02-15T12:00:00Z", "2028-02-29T00:00:00Z", "2028-03-14T00:00:00Z"),
  ])
  func refreshesOnceAtLocalMidnight(zone: String, start: String, due: String, next: String) throws {
    let world = try World(at: start)
    let member = try world.joinWithPlan(zone: zone)
    try world.tick(at: (try time(due) - .milliseconds(1)).description)
    #expect(try world.planReport(member)["number"].int == 1)
    #expect(try world.messages().isEmpty)
    try world.tick(at: due)
    try world.tick(at: due)
    #expect(try world.dueTimes("plan.refreshed") == [due])
    #expect(try world.messages() == ["plan-refreshed"])
    let report = try world.planReport(member)
    #expect(report["number"].int == 2)
    #expect(report["started_at"].string == due)
    #expect(report["refreshes_at"].string == next)
  }

  @Test func planNeedsTheWholeFirstIntake() throws {
    let world = try World()
    let member = try world.join("nour") { ($0.intake.goal, $0.intake.injuries) = (.stayFit, []) }
    try world.tick(at: "2027-02-10T12:00:00Z")
    #expect(try world.planReport(member)["unanswered"] == ["gender", "location"].json)
    #expect(try world.records("SELECT * FROM pacer_plan_rhythms").isEmpty)
    #expect(try world.currentPlan(member) == .null)
    try world.update(member) { ($0.intake.gender, $0.intake.location) = (.male, .home) }
    #expect(try world.currentPlan(member)["template"].string == "starter-stay-fit-home")
    #expect(try world.planReport(member)["refreshes_on"].string == "2027-02-24")
    #expect(try world.write { try $0.intakes.get(member).injuries } == [])
  }

  @Test func newGoalReplacesThePlanAndKeepsTheRhythm() throws {
    let world = try World()
    let member = try world.joinWithPlan()
    try world.jump(to: "2027-01-20T12:00:00Z")
    try world.update(member) { $0.intake.weight = 70 }
    #expect(try world.planReport(member)["number"].int == 1)
    try world.update(member) { $0.intake.goal = .loseWeight }
    let report = try world.planReport(member)
    #expect(report["template"].string == "starter-lose-weight-gym")
    #expect(report["workouts_planned"].int == 2)
    #expect(report["refreshes_on"].string == "2027-01-24")
  }

  @Test(arguments: [
    ("2027-01-15T12:00:00Z", "America/New_York", "2027-01-24T05:00:00Z", "2027-02-07T05:00:00Z"),
    // Tokyo's midnight has passed when the member gets there.
    ("2027-01-23T18:00:00Z", "Asia/Tokyo", "2027-01-23T18:00:00Z", "2027-02-06T15:00:00Z"),
    // Flying back into the day before earns no second refresh.
    ("2027-01-23T22:00:00Z", "America/New_York", "2027-01-23T21:00:00Z", "2027-02-07T05:00:00Z"),
  ])
  func followsAZoneChange(movedAt: String, zone: String, first: String, second: String) throws {
    let world = try World()
    let member = try world.joinWithPlan()
    try world.jump(to: movedAt)
    try world.update(member) { $0.zone = try Zone(parsing: zone) }
    try world.live(until: "2027-02-10T00:00:00Z")
    #expect(try world.dueTimes("plan.refreshed") == [first, second])
  }

  @Test(arguments: [true, false])
  func outageGivesOneRefreshWhoeverSettlesIt(byScheduler: Bool) throws {
    let world = try World()
    let member = try world.joinWithPlan()
    try world.logWorkouts(3, by: member)
    try world.jump(to: "2027-03-01T12:00:00Z")
    if byScheduler { try world.scheduler.settleAll() }
    let report = try world.planReport(member)
    #expect(try world.dueTimes("plan.refreshed") == ["2027-01-23T21:00:00Z"])
    #expect(try world.messages() == ["badge-awarded", "plan-refreshed"])
    #expect(report["level"].int == 1)
    #expect(report["starts_on"].string == "2027-02-21")
    #expect(report["refreshes_on"].string == "2027-03-07")
  }

  /// The fifth refresh, on 21 March, is 60 days after 20 January.
  @Test(arguments: [("2027-01-20T00:00:00Z", 4), ("2027-01-20T00:00:00.001Z", 5)])
  func skipsAMemberAwayForSixtyDays(lastActive: String, refreshes: Int) throws {
    let world = try World()
    let member = try world.joinWithPlan(zone: "UTC")
    try world.jump(to: lastActive)
    try world.logWorkouts(1, by: member)
    try world.live(until: "2027-12-01T00:00:00Z")
    #expect(try world.events("plan.refreshed").count == refreshes)
    #expect(try world.events("plan.paused").count == 1)
    #expect(try world.planReport(member)["refreshes_at"] == .null)
    #expect(try world.currentPlan(member)["number"].int == refreshes + 1)
  }

  @Test func returnResumesTheOriginalRhythm() throws {
    let world = try World()
    let member = try world.joinWithPlan(zone: "UTC")
    try world.live(until: "2027-06-01T12:00:00Z")
    try world.update(member) { $0.zone = try Zone(parsing: "Asia/Riyadh") }
    try world.write {
      try $0.habits.logWorkout(by: member, at: time("2027-01-11T00:00:00Z"), id: "old")
    }
    #expect(try world.planReport(member)["status"].string == "paused")
    try world.logWorkouts(1, by: member)
    try world.live(until: "2027-06-30T00:00:00Z")
    let resumed = try world.dueTimes("plan.refreshed").dropFirst(4)
    #expect(resumed == ["2027-06-12T21:00:00Z", "2027-06-26T21:00:00Z"])
  }

  @Test func settingsChangeTheRhythm() throws {
    let world = try World(config: "[Plans]\nRefreshDays=7\nInactiveAfter=10d")
    let member = try world.joinWithPlan(zone: "UTC")
    #expect(try world.planReport(member)["workouts_planned"].int == 3)
    try world.live(until: "2027-02-10T00:00:00Z")
    #expect(try world.dueTimes("plan.refreshed") == ["2027-01-17T00:00:00Z"])
    #expect(try world.dueTimes("plan.paused") == ["2027-01-24T00:00:00Z"])
  }

  @Test(arguments: Languages().all)
  func noticeReadsInEveryLanguageUntilThePlanIsReplaced(language: Language) throws {
    let world = try World()
    let member = try world.joinWithPlan()
    try world.tick(at: "2027-01-24T00:00:00Z")
    let values: JSON = try #require(
      world.store.read { try $0.value("SELECT data FROM pacer_outbox") })
    let recipient = Recipient(
      address: "a@example.com", name: "Nour", language: language, zone: .utc)
    let wording = try world.app.texts
      .wording(of: "plan-refreshed", values: values, for: recipient)
    #expect(wording.language == language)
    #expect(wording.body.contains("Nour"))
    let isTrue = {
      try world.write {
        try Notice.planRefreshed.isStillTrue(values, for: $0.settled(member), in: $0)
      }
    }
    #expect(try isTrue())
    try world.jump(to: "2027-02-08T00:00:00Z")
    #expect(try !isTrue())
  }
}
