import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// A million digests are tried in a moment, so a code is stored as a signature by the key, which
/// is not in the store.
extension Tokens {
  /// Voids the member's earlier code of the same purpose.
  func issueCode(
    _ purpose: Token.Purpose, to member: MemberKey, at phone: PhoneNumber,
    for session: Key<MemberSession>? = nil, lasting life: Span
  ) throws -> (token: Token, code: Secret) {
    let code: Secret = Secret(Random.digits(6))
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
