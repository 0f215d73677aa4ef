import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// A million digests are tried in a moment, so a code is stored as a signature by the key, which
/// is not in the store.
extension Tokens {
  /// Voids the member's earlier code.
  func issueCode(to member: Member, lasting life: Span) throws -> (token: Token, code: Secret) {
    try void(.code, of: member.key)
    let code: Secret = Secret(Random.digits(6))
    let signature: [UInt8] = scope.app.key.sign(Self.claim(code, by: member))
    // By chance the same digits may come up again while their dead row awaits cleanup.
    let key: Key<Token> = try db.insert(
      """
      REPLACE INTO pacer_tokens (member, purpose, digest, created_at, ends_at)
      VALUES (\(member.key), \(Token.Purpose.code), \(signature), \(now), \(now + life))
      """)
    return (Token(key: key, member: member.key, purpose: .code, expiresAt: now + life), code)
  }

  /// Returns whether it was the member's live code.
  func spend(code: Secret, of member: Member) throws -> Bool {
    let own: SQL = "member = \(member.key) AND purpose = \(Token.Purpose.code)"
    let signature: [UInt8]? = try db.value(
      "SELECT digest FROM pacer_tokens WHERE \(own) ORDER BY key DESC")
    guard let signature, scope.app.key.verifies(signature, of: Self.claim(code, by: member)) else {
      return false
    }
    return try end(where: "\(own) AND digest = \(signature)", as: "used") == 1
  }

  /// A code holds only for the number that it went to. It may be typed in groups, or in Arabic.
  private static func claim(_ code: Secret, by member: Member) -> [UInt8] {
    let digits: String = code.revealed.withoutInvisibleMarks.withPlainDigits
      .filter { !$0.isWhitespace && $0 != "-" }
    return "code \(member.key) \(member.address(on: .sms) ?? "") \(digits)".bytes
  }
}
