import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime
import Testing

@testable import PacerFitness

@Suite struct QuotaTests {
  @Test func resetsAtTheDeadlineOnceAndArchivesUsage() throws {
    let world = try World()
    let member = try world.join("a")
    try world.write { try $0.quotas.use(.message, by: member) }
    try world.tick(at: "2027-01-31T23:59:59.999Z")
    #expect(try world.events("quota.reset").isEmpty)
    try world.tick(at: "2027-02-01T00:00:00Z")
    try world.tick(at: "2027-02-01T00:00:00Z")
    #expect(try world.events("quota.reset").map { $0["data"] } == [["messages": 1, "calls": 0]])
    #expect(try world.write { try $0.quotas.period(of: member).messages } == 0)
  }

  @Test func dayThirtyOneReturnsAfterShortMonths() throws {
    let world = try World()
    try world.join("a", zone: "Africa/Cairo") { ($0.anchor, $0.anchorDay) = (.local, 31) }
    try world.live(until: "2027-06-01")
    #expect(
      try world.dueTimes("quota.reset") == [
        "2027-01-30T22:00:00Z", "2027-02-27T22:00:00Z", "2027-03-30T22:00:00Z",
        "2027-04-29T22:00:00Z", "2027-05-30T21:00:00Z",
      ])
  }

  @Test func anOutageGivesOneResetAndLeavesNoGap() throws {
    let world = try World()
    let member = try world.join("a")
    try world.join("b")
    try world.tick(at: "2027-05-15")
    #expect(try world.dueTimes("quota.reset", of: member) == ["2027-02-01T00:00:00Z"])
    try world.write { try $0.quotas.record(3, of: .message, by: member, at: time("2027-03-03")) }
    let history = try world.records(
      "SELECT ends_at, messages FROM pacer_quota_history WHERE member = \(member)")
    #expect(history.last == ["ends_at": "2027-05-01T00:00:00Z", "messages": 3])
    #expect(try world.write { try $0.quotas.period(of: member).endsAt } == time("2027-06-01"))
  }

  @Test func travellingEarnsNoSecondReset() throws {
    let world = try World()
    let member = try world.join("a", zone: "Asia/Riyadh") {
      ($0.anchor, $0.anchorDay) = (.local, 1)
    }
    try world.update(member) { $0.zone = try Zone(parsing: "America/Los_Angeles") }
    try world.live(until: "2027-03-02")
    #expect(try world.dueTimes("quota.reset") == ["2027-01-31T21:00:00Z", "2027-03-01T08:00:00Z"])
  }

  @Test func warnsOnceThenRefusesUntilTheReset() throws {
    let world = try World()
    let member = try world.join("a", zone: "America/New_York")
    let warnings = try (1...20).filter { _ in
      try world.write { try $0.quotas.use(.message, by: member) }.warning
    }
    #expect(warnings == [16])
    #expect(try world.messages() == ["message-quota-warning"])
    let refusal = #expect(throws: Refusal.self) {
      try world.write { try $0.quotas.use(.message, by: member) }
    }
    #expect(refusal?.details["resets_on"].string == "2027-01-31")
    #expect(refusal?.details["upgrade_to"].string == "premium")
    try world.jump(to: "2027-02-01")
    #expect(try world.write { try $0.quotas.use(.message, by: member) }.standing.balance.used == 1)
  }

  @Test func anIdempotencyKeyCountsOnce() throws {
    let world = try World()
    let member = try world.join("a")
    let receipts = try (1...2).map { _ in
      try world.write { try $0.quotas.use(.call, by: member, idempotencyKey: "k") }
    }
    #expect(receipts[0].json == receipts[1].json)
    #expect(throws: Refusal.self) {
      try world.write { try $0.quotas.use(.message, by: member, idempotencyKey: "k") }
    }
  }

  @Test func aMatrixEditAppliesToTheNextActionAndIsAudited() throws {
    let world = try World()
    let member = try world.join("a")
    try world.write { try $0.tiers.edit(.freemium, with: ["messages": 0], by: "user:test") }
    #expect(throws: Refusal.self) { try world.write { try $0.quotas.use(.message, by: member) } }
    let entry = try #require(try world.store.read { try $0.audit.page(limit: 1) }.first)
    #expect([entry.before["messages"].int, entry.after["messages"].int] == [20, 0])
  }

  @Test func theSetBasedPathEqualsOneByOne() throws {
    let zones = ["UTC", "Asia/Riyadh", "Africa/Cairo", "Europe/Istanbul"]
    let states = try [true, false].map { isSweep in
      let world = try World()
      let members = try (0..<60).map { index in
        try world.join("m\(index)", zone: zones[index % 4]) {
          ($0.anchor, $0.anchorDay) = (index % 3 == 0 ? .utc : .local, 29 + index % 3)
        }
      }
      try world.write { for member in members[..<30] { _ = try $0.quotas.use(.call, by: member) } }
      try world.jump(to: "2027-02-03")
      if isSweep { try world.scheduler.settleAll() }
      for member in members where !isSweep { try world.write { try $0.settled(member) } }
      return try world.records("SELECT * FROM pacer_quotas")
        + world.records("SELECT * FROM pacer_quota_history")
        + world.records("SELECT member, type, due_at, at, data FROM pacer_events ORDER BY member")
    }
    #expect(states[0].count == 180)
    #expect(states[0] == states[1])
  }

  @Test func aBadRowIsSetAsideAndTheRestGoOn() throws {
    let world = try World()
    let members = try ["a", "b", "c"].map { try world.join($0) }
    try world.write {
      try $0.db.run("UPDATE pacer_quotas SET anchor = 'lunar' WHERE member = \(members[1])")
    }
    try world.tick(at: "2027-02-01")
    #expect(try world.events("quota.reset").map { $0["member"].plainText } == ["a", "c"])
    let aside = try world.store.read { try $0.setAside.list(limit: 9) }
    #expect(aside.map { $0.reason.contains("'lunar'") } == [true])
  }
}
