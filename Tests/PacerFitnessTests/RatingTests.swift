import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime
import Testing

@testable import PacerFitness

struct RatingTests {
  let world: World
  let sara: MemberKey
  let coach: MemberKey

  init() throws {
    world = try World()
    sara = try world.join("sara", zone: "Asia/Riyadh")
    coach = try world.join("omar") { ($0.role, $0.name) = (.coach, "Omar") }
  }

  private func chat(at text: String, with other: MemberKey? = nil) throws {
    try world.jump(to: text)
    try world.write { try $0.ratings.noteChat(of: sara, with: other ?? coach) }
  }

  private func call(_ id: String = "call-1") throws -> PromptKey? {
    try world.write { try $0.ratings.completeCall(id, of: sara, with: coach) }
  }

  private func rate(_ stars: Int, _ prompt: PromptKey, by member: MemberKey? = nil) throws -> String
  {
    try outcome { try world.write { try $0.ratings.submit(stars, to: prompt, by: member ?? sara) } }
  }

  @Test func onlyANewerMessageMovesTheSilenceDeadline() throws {
    try chat(at: "2027-01-10T12:00:00Z")
    try chat(at: "2027-01-10T12:29:00Z")
    try world.write {
      try $0.ratings.noteChat(of: sara, with: coach, at: time("2027-01-10T12:10:00Z"))
    }
    try world.tick(at: "2027-01-10T12:58:59.999Z")
    #expect(try world.events("rating.prompted").isEmpty)
    try world.tick(at: "2027-01-10T12:59:00Z")
    #expect(try world.dueTimes("rating.prompted") == ["2027-01-10T12:59:00Z"])
    #expect(try world.messages() == ["rating-prompt"])
  }

  @Test(arguments: [true, false])
  func oneChatPromptForEachCoachAndLocalDay(hasDaemon: Bool) throws {
    let second = try world.join("lina") { $0.role = .coach }
    for (at, other) in [("12:00", coach), ("13:00", second), ("19:59", coach), ("20:30", coach)] {
      if hasDaemon { try world.live(until: "2027-01-10T\(at):00Z") }
      try chat(at: "2027-01-10T\(at):00Z", with: other)
    }
    try world.tick(at: "2027-01-25T00:00:00Z")
    let times = ["12:30", "13:30", "21:00"]
    #expect(try world.dueTimes("rating.prompted") == times.map { "2027-01-10T\($0):00Z" })
    #expect(try world.dueTimes("rating.lapsed") == times.map { "2027-01-17T\($0):00Z" })
  }

  @Test func aCallIsAskedAboutAndRatedOnce() throws {
    let prompt = try #require(try call())
    #expect(try call() == nil)
    #expect(try rate(0, prompt) == "stars_out_of_range")
    #expect(try rate(6, prompt) == "stars_out_of_range")
    #expect(try rate(5, prompt, by: coach) == "prompt_not_found")
    #expect(try rate(5, prompt) == "ok")
    #expect(try rate(4, prompt) == "already_rated")
    #expect(try world.wording(of: "rating-prompt") == nil)
    try world.tick(at: "2027-01-20T00:00:00Z")
    #expect(try call() == nil && world.events("rating.lapsed").isEmpty)
    #expect(try world.records("SELECT stars FROM pacer_ratings") == [["stars": 5]])
    #expect(try call("call-2") != nil)
  }

  @Test(arguments: [("11:59:59.999", "ok"), ("12:00:00", "prompt_lapsed")], [true, false])
  func aPromptLapsesAfterSevenDays(moment: (String, String), tickFirst: Bool) throws {
    let prompt = try #require(try call())
    try world.jump(to: "2027-01-17T\(moment.0)Z")
    if tickFirst { try world.scheduler.settleAll() }
    #expect(try (world.wording(of: "rating-prompt") != nil) == (moment.1 == "ok"))
    #expect(try rate(3, prompt) == moment.1)
  }

  @Test func theFlagTurnsPromptsOff() throws {
    try chat(at: "2027-01-10T12:00:00Z")
    try world.write { try $0.flags.set(.ratingPrompts, to: false, by: "user:root") }
    #expect(try call() == nil)
    try world.tick(at: "2027-01-10T13:00:00Z")
    #expect(try world.events("rating.prompted").isEmpty && world.messages().isEmpty)
  }

  @Test(arguments: Languages().all)
  func theTextNamesTheCoach(language: Language) throws {
    _ = try call()
    let text = try #require(try world.wording(of: "rating-prompt", in: language))
    #expect(text.language == language && text.subject.contains("Omar"))
  }
}
