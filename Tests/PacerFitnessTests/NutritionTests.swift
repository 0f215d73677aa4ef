import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime
import Testing

@testable import PacerFitness

struct NutritionTests {
  let world: World
  let sara: MemberKey

  init() throws {
    world = try World()
    sara = try world.join("sara")
  }

  private func generate() throws { try world.write { try $0.nutrition.generate(for: sara) } }

  private func isLocked() throws -> Bool? {
    try world.app.read(sara, from: world.store) { try $0.nutrition.report(on: $1) }?.locked
  }

  private func setDays(_ days: Int, on tier: Tier = .freemium) throws {
    try world.write { try $0.tiers.edit(tier, with: ["nutrition_days": days], by: "user:root") }
  }

  @Test func locksExactlyAtExpiryAndOnce() throws {
    try generate()
    try world.tick(at: "2027-01-17T11:59:59.999Z")
    #expect(try isLocked() == false && world.events("nutrition.expired").isEmpty)
    try world.tick(at: "2027-01-17T12:00:00Z")
    #expect(try world.events("nutrition.expired").count == 1)
    try world.tick(at: "2027-01-18T12:00:00Z")
    #expect(try world.dueTimes("nutrition.expired") == ["2027-01-17T12:00:00Z"])
    #expect(try isLocked() == true)
  }

  @Test func aNewLengthAppliesFromTheNextPlan() throws {
    try generate()
    try setDays(2)
    try world.tick(at: "2027-01-15T00:00:00Z")
    #expect(try isLocked() == false)
    try generate()
    try world.live(until: "2027-01-20T00:00:00Z")
    #expect(try world.dueTimes("nutrition.expired") == ["2027-01-17T00:00:00Z"])
  }

  @Test func noDaysMeansLockedFromTheStart() throws {
    try setDays(0)
    try generate()
    #expect(try isLocked() == true)
    #expect(try world.dueTimes("nutrition.expired") == ["2027-01-10T12:00:00Z"])
  }

  @Test(arguments: [true, false])
  func anUpgradeUnlocksWhoeverSettlesFirst(tickFirst: Bool) throws {
    try generate()
    try world.jump(to: "2027-01-20T00:00:00Z")
    if tickFirst { try world.scheduler.settleAll() }
    try world.update(sara) { $0.tier = "premium" }
    try world.tick(at: "2027-01-31T00:00:00Z")
    #expect(try isLocked() == false)
    #expect(try world.dueTimes("nutrition.expired") == ["2027-01-17T12:00:00Z"])
    #expect(try world.dueTimes("nutrition.unlocked") == ["2027-01-20T00:00:00Z"])
  }

  @Test func aDowngradeStartsAWindowFromItsEffectiveTime() throws {
    try generate()
    try world.update(sara) { $0.tier = "premium" }
    try world.tick(at: "2027-01-22T00:00:00Z")
    try world.write {
      try $0.at(time("2027-01-20T00:00:00Z")).subscriptions.move($0.settled(sara), to: .freemium)
    }
    try world.live(until: "2027-01-31T00:00:00Z")
    #expect(try world.dueTimes("nutrition.expired") == ["2027-01-27T00:00:00Z"])
  }

  @Test func aDowngradeNeverUnlocks() throws {
    try setDays(10, on: "premium")
    try world.update(sara) { $0.tier = "premium" }
    try generate()
    try world.tick(at: "2027-01-22T00:00:00Z")
    try world.update(sara) { $0.tier = .freemium }
    #expect(try isLocked() == true && world.events("nutrition.expired").count == 1)
  }
}
