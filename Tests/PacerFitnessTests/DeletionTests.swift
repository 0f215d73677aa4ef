import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import Testing

@testable import PacerFitness

struct DeletionTests {
  @Test func aDeletedMemberIsAStrangerAtSignIn() throws {
    let (world, sara) = try World.withAccount()
    #expect(try world.signIn() == "ok")
    try world.write { try $0.privacy.requestDeletion(sara, by: "user:root") }
    #expect(try world.signIn() == "invalid_credentials")
    #expect(
      try outcome { try world.write { try $0.accounts.recordSuccess(of: sara) } }
        == "member_deleted")
  }

  @Test func linksAndMessagesStopAtOnce() throws {
    let (world, sara) = try World.withAccount()
    let email = try EmailAddress(parsing: "sara@example.com")
    try world.write { try $0.accounts.requestReset(for: email) }
    try world.failSignIn(times: 5)
    #expect(try world.wording(of: "account-locked") != nil)
    try world.write { scope in
      try scope.privacy.requestDeletion(sara, by: "user:root")
      try scope.accounts.requestReset(for: email)
      try scope.accounts.invite(scope.members.get(sara))
      try scope.notify(scope.members.get(sara), of: .passwordChanged, [:])
    }
    let dropped: JSON = ["state": "dropped", "secrets": JSON.null]
    #expect(try world.records("SELECT state, secrets FROM pacer_outbox") == [dropped, dropped])
    #expect(try world.records("SELECT ending FROM pacer_tokens") == [["ending": "voided"]])
    #expect(try world.wording(of: "account-locked") == nil)
  }

  @Test func askingAgainKeepsTheFirstDeadline() throws {
    let (world, sara) = try World.withAccount()
    let first = try world.write { try $0.privacy.requestDeletion(sara, by: "user:root") }
    try world.jump(to: "2027-01-12T00:00:00Z")
    #expect(try world.write { try $0.privacy.requestDeletion(sara, by: "user:root") } == first)
    #expect(try first.purgeAt == time("2027-01-17T12:00:00Z"))
    #expect(try world.events("account.deleted").count == 1)
    #expect(try world.records("SELECT action FROM pacer_audit") == [["action": "member.delete"]])
  }
}
