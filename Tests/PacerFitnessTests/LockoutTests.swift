import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime
import Testing

@testable import PacerFitness

struct LockoutTests {
  @Test func theFifthFailureLocksForFifteenMinutes() throws {
    let (world, _) = try World.withAccount()
    try world.failSignIn(times: 5)
    try world.tick(at: "2027-01-10T12:14:59.999Z")
    #expect(try world.signIn() == "account_locked")
    #expect(try world.signIn("sara", "wrong") == "account_locked")
    #expect(try world.events("account.unlocked").isEmpty)
    try world.tick(at: "2027-01-10T12:15:00Z")
    #expect(try world.dueTimes("account.unlocked") == ["2027-01-10T12:15:00Z"])
    #expect(try world.dueTimes("account.locked") == ["2027-01-10T12:00:00Z"])
    #expect(try world.messages() == ["account-locked"])
    #expect(try world.signIn() == "ok")
  }

  @Test(arguments: ["12:05:00", "12:20:00"])
  func aClockSetBackRevivesNoClearedFailure(success: String) throws {
    let (world, _) = try World.withAccount()
    try world.failSignIn(times: 4)
    try world.jump(to: "2027-01-10T\(success)Z")
    #expect(try world.signIn() == "ok")
    try world.jump(to: "2027-01-10T12:04:00Z")
    try world.failSignIn(times: 1)
    #expect(try world.signIn() == "ok")
  }

  @Test(arguments: ["sara", "nobody"])
  func membersAndStrangersGetTheSameRefusal(id: String) throws {
    let (world, _) = try World.withAccount()
    try world.failSignIn(id, times: 5)
    try world.jump(to: "2027-01-10T12:03:30Z")
    let email = try EmailAddress(parsing: " \(id.uppercased())@Example.com ")
    let refusal = #expect(throws: Refusal.self) {
      try world.app.signIn(email, password: Secret(World.password), in: world.store)
    }
    #expect(
      refusal?.details == [
        "locked_until": "2027-01-10T12:15:00Z", "minutes_left": 12, "method": "password",
      ])
    try world.jump(to: "2027-01-10T12:15:00Z")
    try world.failSignIn(id, times: 5)
    #expect(try world.signIn(id) == "account_locked")
  }

  @Test(arguments: [("12:14:59.999", "account_locked"), ("12:15:00", "ok")])
  func failuresCountForFifteenMinutes(fifth: String, expected: String) throws {
    let (world, _) = try World.withAccount()
    try world.failSignIn(times: 4)
    try world.jump(to: "2027-01-10T\(fifth)Z")
    try world.failSignIn(times: 1)
    #expect(try world.signIn() == expected)
  }

  @Test func aSuccessAndTheEndOfALockClearTheCount() throws {
    let (world, _) = try World.withAccount(config: "LockFor=1m")
    try world.failSignIn(times: 4)
    #expect(try world.signIn() == "ok")
    try world.failSignIn(times: 5)
    try world.tick(at: "2027-01-10T12:01:00Z")
    try world.failSignIn(times: 4)
    #expect(try world.signIn() == "ok")
  }

  @Test(arguments: [true, false])
  func aLateTickAndASignInUnlockAlike(tickFirst: Bool) throws {
    let (world, _) = try World.withAccount()
    try world.failSignIn(times: 5)
    try world.jump(to: "2027-01-12T00:00:00Z")
    if tickFirst { try world.scheduler.settleAll() }
    #expect(try world.signIn() == "ok")
    #expect(try world.dueTimes("account.unlocked") == ["2027-01-10T12:15:00Z"])
  }

  @Test func anAdminUnlocksAtOnce() throws {
    let (world, sara) = try World.withAccount()
    try world.failSignIn(times: 5)
    #expect(try world.write { try $0.accounts.unlock(sara, by: "user:root") })
    #expect(try world.signIn() == "ok")
    try world.tick(at: "2027-01-10T13:00:00Z")
    #expect(try world.events("account.unlocked").map { $0["data"]["reason"].string } == ["admin"])
    #expect(try world.records("SELECT actor FROM pacer_audit") == [["actor": "user:root"]])
  }

  @Test func aStrangerLeavesNoAddressAndInTimeNothing() throws {
    let (world, _) = try World.withAccount()
    try world.failSignIn("nobody", times: 5)
    try world.tick(at: "2027-01-11T11:59:59Z")
    let attempts = try world.records("SELECT * FROM pacer_attempts")
    #expect(attempts.map { $0["client"].string } == Array(repeating: "192.0.2.1", count: 5))
    #expect(!attempts.json.text.contains("nobody"))
    try world.tick(at: "2027-01-11T12:00:00Z")
    #expect(try world.records("SELECT * FROM pacer_attempts").isEmpty)
    #expect(try world.records("SELECT * FROM pacer_lockouts").isEmpty)
    #expect(try world.events().isEmpty && world.messages().isEmpty)
  }

  @Test func parallelGuessesCannotExceedTheThreshold() async throws {
    let (world, _) = try World.withAccount()
    let (app, location) = (world.app, world.store.location)
    let email = try EmailAddress(parsing: "sara@example.com")
    let codes = try await withThrowingTaskGroup(of: String.self) { group in
      for _ in 0..<24 {
        group.addTask {
          try outcome { try app.signIn(email, password: Secret("wrong"), in: location.open()) }
        }
      }
      return try await group.reduce(into: [:]) { $0[$1, default: 0] += 1 }
    }
    #expect(codes == ["invalid_credentials": 5, "account_locked": 19])
    #expect(try world.messages() == ["account-locked"])
  }

  @Test func anImportedHashIsUpgradedAndNotBroughtBack() throws {
    let (world, sara) = try World.withAccount()
    let imported = try PasswordHash(
      parsing: "$2b$04$abcdefghijklmnopqrstuu4Rd4AJh.qB8GFQv9o5fVCsA1.xm5u0G")
    try world.update(sara) { $0.passwordHash = imported }
    try world.failSignIn(times: 1)
    #expect(try world.signIn("sara", "imported secret") == "ok")
    try world.update(sara) { $0.passwordHash = imported }
    let stored = try #require(try world.write { try $0.accounts.passwordHash(of: sara) })
    #expect(!stored.needsUpgrade(cost: 4))
    #expect(try world.signIn("sara", "imported secret") == "ok")
  }

  @Test(arguments: Languages().all)
  func theAlertGivesTheTime(language: Language) throws {
    let (world, _) = try World.withAccount()
    try world.failSignIn(times: 5)
    let alert = try #require(try world.wording(of: "account-locked", in: language))
    #expect(alert.language == language && alert.body.contains("12:15"))
  }
}
