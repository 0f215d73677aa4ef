import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime
import Testing

@testable import PacerDelivery
@testable import PacerFitness

extension World {
  static let password = "correct horse"

  /// With cheap hashes, and `sara` as its one member.
  static func withAccount(config: String = "") throws -> (World, MemberKey) {
    let world = try World(config: "[Accounts]\nPasswordCost=4\n" + config)
    let hash = try world.app.settings.accounts.passwords.hash(Secret(password))
    return (world, try world.join("sara") { $0.passwordHash = hash })
  }

  /// The code of the refusal, or `ok`.
  func signIn(_ id: String = "sara", _ password: String = password) throws -> String {
    let email = try EmailAddress(parsing: "\(id)@example.com")
    return try outcome {
      try app.signIn(email, password: Secret(password), from: "192.0.2.1", in: store)
    }
  }

  func failSignIn(_ id: String = "sara", times: Int) throws {
    for _ in 0..<times { #expect(try signIn(id, "wrong") == "invalid_credentials") }
  }

  /// The newest message of a kind as it would be sent now, or nil if it would be dropped.
  func wording(of kind: String, in language: Language = .en) throws -> Wording? {
    try write { scope -> Wording? in
      let sql: SQL = "SELECT * FROM pacer_outbox WHERE kind = \(kind) ORDER BY key DESC"
      let (message, sealed) = try #require(
        try scope.db.first(sql) { (try QueuedMessage(row: $0), try $0["secrets"] as [UInt8]?) })
      guard case .send(let to) = try NoticeCheck(app).verdict(on: message, in: scope.db) else {
        return nil
      }
      var recipient = Recipient(
        address: to.address, name: to.name, language: language, zone: to.zone)
      recipient.particulars = to.particulars
      return try app.texts.wording(
        of: kind, values: message.values.merging(try Outbox(key: app.key).unseal(sealed).json),
        for: recipient)
    }
  }
}

/// The code of the refusal, or `ok`.
func outcome<Value>(_ body: () throws -> Value) throws -> String {
  do {
    _ = try body()
    return "ok"
  } catch let refusal as Refusal {
    return refusal.code
  }
}
