import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// A single-use secret that was sent to a member. The store holds only its digest.
package struct Token: Sendable {
  package enum Purpose: String, Choice, Storable {
    case reset, invite, verify, code, guardian
    /// A code that proves a new number.
    case phone

    package static let noun: String = "purpose"
  }

  let key: Key<Token>
  package let member: MemberKey
  package let purpose: Purpose
  package let expiresAt: Instant
  /// Where it went, and so what using it proves.
  package var address: String?
  /// The session that asked for a change of address.
  var session: Key<MemberSession>?
}

struct Tokens: Feature {
  let scope: Scope

  /// Voids the member's earlier tokens of the same purpose.
  func issue(
    _ purpose: Token.Purpose, to member: MemberKey, at address: String?,
    for session: Key<MemberSession>? = nil, lasting life: Span
  ) throws
    -> (token: Token, secret: Secret)
  {
    let secret: Secret = Secret(Random.token())
    let token: Token = try store(
      Self.digest(of: secret), as: purpose, of: member, at: address, for: session, lasting: life)
    return (token, secret)
  }

  /// By chance a code's digits may come up again while their dead row awaits cleanup.
  func store(
    _ digest: [UInt8], as purpose: Token.Purpose, of member: MemberKey, at address: String?,
    for session: Key<MemberSession>?, lasting life: Span
  ) throws -> Token {
    try void(purpose, of: member)
    let key: Key<Token> = try db.insert(
      """
      REPLACE INTO pacer_tokens (member, purpose, digest, address, session, created_at, ends_at)
      VALUES (\(member), \(purpose), \(digest), \(address), \(session), \(now), \(now + life))
      """)
    return Token(
      key: key, member: member, purpose: purpose, expiresAt: now + life, address: address,
      session: session)
  }

  /// The member's live token for this purpose.
  func current(_ purpose: Token.Purpose, of member: MemberKey) throws -> Token? {
    try first(where: "member = \(member) AND purpose = \(purpose)")
  }

  /// Unknown, used and expired tokens get one answer, since cleanup makes them alike anyway.
  func find(_ secret: Secret, for purposes: [Token.Purpose]) throws -> Token {
    let token: Token? = try first(where: "digest = \(Self.digest(of: secret))")
    guard let token, purposes.contains(token.purpose) else {
      throw Refusal(
        .invalid, "token_invalid", "this link has expired or was already used; ask for a new one")
    }
    return token
  }

  func isLive(_ key: Key<Token>) throws -> Bool {
    try db.exists("SELECT 1 FROM pacer_tokens WHERE key = \(key) AND \(live)")
  }

  func spend(_ token: Token) throws { try end(where: "key = \(token.key)", as: "used") }

  /// Without a purpose, voids them all.
  func void(_ purpose: Token.Purpose? = nil, of member: MemberKey) throws {
    try end(where: "member = \(member) AND \("purpose", ifGiven: purpose)", as: "voided")
  }

  func report(on member: Member) throws -> [JSON] {
    try db.records(
      """
      SELECT purpose, ends_at AS expires_at FROM pacer_tokens
      WHERE member = \(member.key) AND \(live) ORDER BY key
      """)
  }

  private func first(where condition: SQL) throws -> Token? {
    try db.first("SELECT * FROM pacer_tokens WHERE \(condition) AND \(live)") { row in
      Token(
        key: try row["key"], member: try row["member"], purpose: try row["purpose"],
        expiresAt: try row["ends_at"], address: try row["address"], session: try row["session"])
    }
  }

  /// The ending is checked too, so that a clock set back revives no token.
  private var live: SQL { "ends_at > \(now) AND ending = 'expired'" }

  @discardableResult
  func end(where condition: SQL, as ending: String) throws -> Int {
    // One that has expired is out of use only by the clock, which may yet be set back.
    try db.run(
      """
      UPDATE pacer_tokens SET digest = CAST(key AS BLOB)
      WHERE \(condition) AND ends_at <= \(now) AND ending = 'expired'
      """)
    return try db.run(
      "UPDATE pacer_tokens SET ends_at = \(now), ending = \(ending) WHERE \(condition) AND \(live)")
  }

  private static func digest(of secret: Secret) -> [UInt8] {
    Digest.sha256(secret.revealed.trimmed.bytes)
  }
}

extension Scope {
  var tokens: Tokens { Tokens(scope: self) }
}

/// Deletes tokens that have expired, been used or been voided. They stopped working by themselves.
struct TokenCleanup: Rule {
  let job: JobName = "token-cleanup"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_tokens", column: "ends_at")
  let rank: Int? = nil
  let explanation: String = "A link or code expires, and is deleted."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let deleted: [JSON] = try scope.db.records(
      "DELETE FROM pacer_tokens WHERE key = \(deadline.item) RETURNING purpose, ending AS reason")
    for token in deleted {
      try scope.db.events.record(
        "token.expired", member: deadline.member, dueAt: deadline.dueAt, token)
    }
  }
}
