import PacerDelivery
import PacerEngine
import PacerMembers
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
  var session: SessionKey?
}

/// The values of a message that carries a link or a code, and is true while that works.
struct TokenValues: Record {
  @Inline var details: JSON
  let tokenKey: Key<Token>
}

extension Notice<TokenValues> {
  static func carryingToken(_ kind: MessageKind) -> Notice {
    Notice(kind, isEssential: true) { values, _, scope in try scope.tokens.isLive(values.tokenKey) }
  }
}

struct LiveLink: Record {
  let purpose: Token.Purpose
  let expiresAt: Instant
}

struct Tokens: Operations {
  let scope: Scope

  /// Voids the member's earlier tokens of the same purpose.
  func issue(
    _ purpose: Token.Purpose, to member: MemberKey, at address: String?,
    for session: SessionKey? = nil, lasting life: Span
  ) throws
    -> (token: Token, secret: Secret)
  {
    let secret = Secret(Random.token())
    let token: Token = try store(
      Self.digest(of: secret), as: purpose, of: member, at: address, for: session, lasting: life)
    return (token, secret)
  }

  /// Uses REPLACE because a new code may repeat the digits, and so the digest, of an ended one
  /// whose row has yet to be cleaned up.
  func store(
    _ digest: [UInt8], as purpose: Token.Purpose, of member: MemberKey, at address: String?,
    for session: SessionKey?, lasting life: Span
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

  func void(_ purpose: Token.Purpose, of member: MemberKey) throws {
    try end(where: "member = \(member) AND purpose = \(purpose)", as: "voided")
  }

  func report(on member: Member) throws -> [LiveLink] {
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

  /// `ending` stays 'expired' until a token is used or voided. Checking it keeps such a token from
  /// working again if the clock is set back.
  private var live: SQL { "ends_at > \(now) AND ending = 'expired'" }

  @discardableResult
  func end(where condition: SQL, as ending: String) throws -> Int {
    // An expired token would work again if the clock were set back, so its digest is overwritten.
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

extension Rule<Scope> {
  /// Deletes tokens that have expired, been used or been voided. They already do not work.
  static let tokenCleanup: Rule = .init(
    job: "token-cleanup", table: "pacer_tokens", column: "ends_at", rank: nil,
    "A link or code expires, and is deleted."
  ) { deadline, scope in
    let deleted: (String, String)? = try scope.db.first(
      "DELETE FROM pacer_tokens WHERE key = \(deadline.item) RETURNING purpose, ending")
    guard let (purpose, reason) = deleted else { return }
    try scope.record(
      "token.expired", about: deadline.subject, ["purpose": purpose, "reason": reason])
  }
}

/// There are only a million codes, so a plain digest could be reversed by trying them all. A code
/// is stored as a signature instead, made with a key that is kept outside the store.
extension Tokens {
  /// Voids the member's earlier code of the same purpose.
  func issueCode(
    _ purpose: Token.Purpose, to member: MemberKey, at phone: PhoneNumber,
    for session: SessionKey? = nil, lasting life: Span
  ) throws -> (token: Token, code: Secret) {
    let code = Secret(Random.digits(6))
    let signature: [UInt8] = scope.app.key.sign(Self.claim(code, by: member, at: phone.description))
    let token: Token = try store(
      signature, as: purpose, of: member, at: phone.description, for: session, lasting: life)
    return (token, code)
  }

  /// Returns its token, if it was the member's live code.
  func spend(code: Secret, _ purpose: Token.Purpose, of member: Member) throws -> Token? {
    guard let token = try current(purpose, of: member.key),
      let number = token.address ?? member.address(on: .sms),
      let signature: [UInt8] = try db.value(
        "SELECT digest FROM pacer_tokens WHERE key = \(token.key)"),
      scope.app.key.verifies(signature, of: Self.claim(code, by: member.key, at: number))
    else { return nil }
    try spend(token)
    return token
  }

  /// A code may be typed in groups, or in Arabic.
  private static func claim(_ code: Secret, by member: MemberKey, at number: String) -> [UInt8] {
    let digits: String = code.revealed.withoutInvisibleMarks.withPlainDigits
      .filter { !$0.isWhitespace && $0 != "-" }
    return "code \(member) \(number) \(digits)".bytes
  }
}
