import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package struct Accounts: Feature {
  let scope: Scope

  /// Whoever an address stands for, member or not. A deleted member is a stranger.
  package func claimant(_ email: EmailAddress) throws -> Claimant {
    let stranger: Claimant = Claimant(stranger: email.description, key: scope.app.key)
    guard let member = try scope.members.find(email), member.status != .deleted else {
      return stranger
    }
    return Claimant(member.key)
  }

  /// Ends everything but a password that lets a member in; with nil, everyone's. Returns how many.
  @discardableResult
  package func voidCredentials(of member: MemberKey?) throws -> Int {
    try scope.tokens.end(where: "\("member", ifGiven: member)", as: "voided")
      + scope.sessions.end(where: "\("member", ifGiven: member)")
  }

  func passwordHash(of member: MemberKey) throws -> PasswordHash? {
    let text: String? = try db.value(
      """
      SELECT password_hash FROM pacer_accounts
      WHERE member = \(member) AND (temporary_until IS NULL OR temporary_until > \(now))
      """)
    return try text.map(PasswordHash.init(parsing:))
  }

  /// With an `end`, the password is a temporary one.
  func store(_ hash: PasswordHash, for member: MemberKey, until end: Instant? = nil) throws {
    try db.run(
      """
      INSERT INTO pacer_accounts (member, password_hash, temporary_until)
      VALUES (\(member), \(hash.text), \(end))
      ON CONFLICT DO UPDATE SET password_hash = excluded.password_hash, temporary_until = \(end)
      """)
  }

  /// Takes a hash from outside. The same one again changes nothing, so a repeated import cannot
  /// bring back a password that the member has replaced.
  func adopt(_ hash: PasswordHash, for member: MemberKey) throws {
    try db.run(
      """
      INSERT INTO pacer_accounts (member, password_hash, imported_digest)
      VALUES (\(member), \(hash.text), \(Digest.sha256(hash.text.bytes)))
      ON CONFLICT DO UPDATE
      SET password_hash = excluded.password_hash, imported_digest = excluded.imported_digest,
        temporary_until = NULL
      WHERE imported_digest IS NOT excluded.imported_digest
      """)
  }

  /// Notes a successful sign-in, which clears the count of failures.
  @discardableResult
  package func recordSuccess(of key: MemberKey, by method: SignInMethod = .password) throws
    -> Member
  {
    let member: Member = try scope.settled(key)
    guard member.status != .deleted else { throw Refusal.memberDeleted }
    try member.requireConsent()
    try scope.attempts.clear(method.failure, of: Claimant(key))
    try db.run(
      """
      INSERT INTO pacer_accounts (member, first_sign_in_at, last_sign_in_at)
      VALUES (\(key), \(now), \(now))
      ON CONFLICT DO UPDATE
      SET first_sign_in_at = coalesce(first_sign_in_at, \(now)), last_sign_in_at = \(now)
      """)
    try scope.members.noteActivity(of: member, at: now)
    return try scope.members.get(key)
  }

  package func report(on member: Member) throws -> JSON {
    let claimant: Claimant = Claimant(member.key)
    let lastSignIn: Instant? = try db.value(
      "SELECT last_sign_in_at FROM pacer_accounts WHERE member = \(member.key)")
    return [
      "has_password": try passwordHash(of: member.key) != nil, "last_sign_in_at": lastSignIn,
      "failures": try scope.attempts.count(.wrongPassword, of: claimant),
      "locked_until": try lock(on: claimant)?.endsAt,
      "verified": try isVerified(member),
      "links": try scope.tokens.report(on: member),
    ]
  }
}

extension Refusal {
  static let memberDeleted: Refusal = Refusal(
    .forbidden, "member_deleted", "this account has been deleted")
}

extension Scope {
  package var accounts: Accounts { Accounts(scope: self) }
}
