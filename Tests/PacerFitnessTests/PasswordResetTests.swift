import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime
import Testing

@testable import PacerFitness

struct PasswordResetTests {
  let world: World
  let sara: MemberKey

  init() throws {
    (world, sara) = try World.withAccount(
      config: "LinkBase=https://gym.example/app/\nIOSApp=https://apps.example/gym")
  }

  private func request(_ id: String = "sara") throws {
    try world.write {
      try $0.accounts.requestReset(for: EmailAddress(parsing: "\(id)@example.com"))
    }
  }

  private func token(in kind: String = "password-reset") throws -> String {
    let body = try #require(try world.wording(of: kind)).body
    let prefix = "https://gym.example/app/reset?token="
    let link = try #require(body.split(separator: "\n").first { $0.hasPrefix(prefix) })
    return String(link.dropFirst(prefix.count))
  }

  private func reset(_ token: String, to password: String = "a new password", again: String? = nil)
    throws -> String
  {
    try outcome {
      try world.app.completeReset(
        token: Secret(token), password: Secret(password), confirmation: Secret(again ?? password),
        in: world.store)
    }
  }

  @Test func aClockSetBackRevivesNoLinkThatANewerOneReplaced() throws {
    try request()
    let old = try token()
    try world.jump(to: "2027-01-10T13:01:00Z")
    try request()
    try world.jump(to: "2027-01-10T12:30:00Z")
    #expect(try reset(old) == "token_invalid")
  }

  @Test func aLinkWorksOnceUnlocksAndIsConfirmed() throws {
    try world.failSignIn(times: 5)
    try request()
    let token = try token()
    #expect(
      try !world.records("SELECT * FROM pacer_tokens, pacer_outbox").json.text.contains(token))
    try world.tick(at: "2027-01-10T12:05:00Z")
    #expect(try reset(token) == "ok")
    #expect(try reset(token) == "token_invalid")
    #expect(try world.signIn() == "invalid_credentials")
    #expect(try world.signIn("sara", "a new password") == "ok")
    #expect(try world.messages() == ["account-locked", "password-reset", "password-changed"])
    try world.scheduler.settleAll()
    #expect(try world.dueTimes("token.expired") == ["2027-01-10T12:05:00Z"])
    #expect(try world.events("token.expired").first?["data"]["reason"].string == "used")
  }

  @Test func aLinkIsDeletedAfterSixtyMinutesAndOnlyByItsJob() throws {
    try request()
    let token = try token()
    try world.tick(at: "2027-01-10T12:59:59.999Z")
    #expect(try world.write { try $0.accounts.passwordToken(Secret(token)).member } == sara)
    try world.jump(to: "2027-01-10T13:00:00Z")
    #expect(try reset(token) == "token_invalid")
    #expect(try world.wording(of: "password-reset") == nil)
    #expect(try world.events("token.expired").isEmpty)
    try world.scheduler.settleAll()
    #expect(try world.dueTimes("token.expired") == ["2027-01-10T13:00:00Z"])
    #expect(try world.records("SELECT * FROM pacer_tokens").isEmpty)
  }

  @Test func aNewerLinkOrANewAddressVoidsALink() throws {
    try request()
    let first = try token()
    try request()
    let second = try token()
    #expect(try reset(first) == "token_invalid")
    try world.update(sara) { $0.email = try EmailAddress(parsing: "new@example.com") }
    #expect(try reset(second) == "token_invalid")
    try world.scheduler.settleAll()
    let reasons = try world.events("token.expired").map { $0["data"]["reason"].string }
    #expect(reasons == ["voided", "voided"])
  }

  @Test func threeRequestsAnHourWhateverCleanupDeletes() throws {
    try request("nobody")
    for _ in 0..<4 { try request() }
    try world.tick(at: "2027-01-10T12:59:59.999Z")
    try request()
    #expect(try world.messages().count == 3)
    try world.tick(at: "2027-01-10T13:00:00Z")
    try request()
    #expect(try world.messages().count == 4)
  }

  @Test func aRefusedPasswordLeavesTheLinkUsable() throws {
    try request()
    let token = try token()
    let long = String(repeating: "ş", count: 255)
    #expect(try reset(token, to: "7 chars") == "password_unacceptable")
    #expect(try reset(token, to: long + "ab") == "password_unacceptable")
    #expect(try reset(token, again: "another password") == "passwords_differ")
    #expect(try reset(token, to: long + "a") == "ok")
    #expect(try world.signIn("sara", long + "b") == "invalid_credentials")
    #expect(try world.signIn("sara", long + "a") == "ok")
  }

  @Test(arguments: [("Abcdefg1", true), ("abcdefg1", false), ("Abcdefgh", false)])
  func stricterRulesApply(password: String, isAccepted: Bool) throws {
    let settings = Settings(
      try INIFile(
        text: "[Accounts]\nPasswordCost=4\nPasswordNeedsMixedCase=yes\nPasswordNeedsDigit=yes",
        path: "pacer.conf"
      ).entries)
    let rules = try PasswordRules(settings.section("Accounts"))
    #expect(try (outcome { try rules.hash(Secret(password)) } == "ok") == isAccepted)
  }

  @Test(arguments: [("11:59:59.999", "ok"), ("12:00:00", "token_invalid")])
  func aWelcomeLinkLastsSevenDays(at: String, expected: String) throws {
    try world.write { try $0.accounts.invite($0.members.get(sara)) }
    let token = try token(in: "welcome")
    try world.tick(at: "2027-01-17T\(at)Z")
    #expect(try reset(token) == expected)
  }

  @Test(arguments: Languages().all)
  func everyTextIsComplete(language: Language) throws {
    try world.write { try $0.accounts.invite($0.members.get(sara)) }
    try request()
    let token = try token()
    let welcome = try #require(try world.wording(of: "welcome", in: language))
    #expect(welcome.body.hasSuffix(": https://apps.example/gym"))
    #expect(try world.wording(of: "password-reset", in: language)?.short.hasSuffix(token) == true)
    #expect(try reset(token) == "ok")
    #expect(try world.wording(of: "password-changed", in: language)?.language == language)
    #expect(try world.wording(of: "welcome") == nil)
  }
}
