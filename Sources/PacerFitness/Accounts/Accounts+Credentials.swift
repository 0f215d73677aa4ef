import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Accounts {
  /// Ends every session, link and code of the member's, and returns how many. Each change of their
  /// hash, address or role calls this. A guardian's link is the guardian's, and stays. So does a
  /// change of address that the spared session has asked for.
  @discardableResult
  func voidCredentials(of member: MemberKey, sparing session: Key<MemberSession>? = nil) throws
    -> Int
  {
    try db.run(
      """
      INSERT INTO pacer_accounts (member, generation) VALUES (\(member), 1)
      ON CONFLICT DO UPDATE SET generation = generation + 1
      """)
    let isSpared: SQL = "purpose = \(Token.Purpose.guardian) OR coalesce(session = \(session), 0)"
    return try scope.tokens.end(where: "member = \(member) AND NOT (\(isSpared))", as: "voided")
      + scope.sessions.end(where: "member = \(member) AND key IS NOT \(session)")
  }

  /// For a store that has gone back in time, where any of them may have been used or revoked.
  package func voidEveryonesCredentials() throws -> Int {
    try scope.tokens.end(where: "1", as: "voided") + scope.sessions.end(where: "1")
  }

  func passwordHash(of member: MemberKey) throws -> PasswordHash? {
    let text: String? = try db.value(
      """
      SELECT password_hash FROM pacer_accounts
      WHERE member = \(member) AND (temporary_until IS NULL OR temporary_until > \(now))
      """)
    return try text.map(PasswordHash.init(parsing:))
  }

  /// Of all members' hashes. In every one, the cost stands 56 characters from the end.
  func highestPasswordCost() throws -> Int {
    let cost: String? = try db.value(
      """
      SELECT substr(password_hash, -56, 2) FROM pacer_accounts WHERE password_hash IS NOT NULL
        AND substr(password_hash, -56, 2) <= \(String(PasswordHash.costs.upperBound))
      ORDER BY 1 DESC LIMIT 1
      """)
    return cost.flatMap { Int($0) } ?? 0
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
  /// bring back a password that the member has replaced. Returns whether it is new.
  @discardableResult
  func adopt(_ hash: PasswordHash, for member: MemberKey) throws -> Bool {
    try db.run(
      """
      INSERT INTO pacer_accounts (member, password_hash, imported_digest)
      VALUES (\(member), \(hash.text), \(Digest.sha256(hash.text.bytes)))
      ON CONFLICT DO UPDATE
      SET password_hash = excluded.password_hash, imported_digest = excluded.imported_digest,
        temporary_until = NULL
      WHERE imported_digest IS NOT excluded.imported_digest
      """) > 0
  }
}
