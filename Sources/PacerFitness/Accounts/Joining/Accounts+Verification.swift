import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem

/// Staff vouch for the members they add. Only someone who signed up has to prove their address.
extension Accounts {
  func isVerified(_ member: Member) throws -> Bool {
    try !db.exists("SELECT 1 FROM pacer_accounts WHERE member = \(member.key) AND is_unverified")
  }

  /// Call before anything that is paid for.
  package func requireVerified(_ member: Member) throws {
    guard try isVerified(member) else {
      throw Refusal(.forbidden, "address_unverified", "the member must verify their address first")
    }
  }

  /// Returns whether there was anything to send.
  package func resendVerification(to member: Member, from client: String?) throws -> Bool {
    guard member.email != nil, try !isVerified(member) else { return false }
    try scope.attempts.admit(
      .verifyResend, of: Claimant(member.key), from: client,
      atMost: settings.accounts.signUp.resends, per: SignUpSettings.window)
    try sendVerification(to: member)
    return true
  }

  /// Looking does not use the link up: mail scanners open every link.
  package func verificationToken(_ secret: Secret) throws -> Token {
    try scope.tokens.find(secret, for: [.verify])
  }

  package func verify(_ secret: Secret) throws {
    let token: Token = try verificationToken(secret)
    let member: Member = try scope.settled(token.member)
    try scope.tokens.spend(token)
    try markVerified(member)
  }

  func markVerified(_ member: Member) throws {
    guard try !isVerified(member) else { return }
    try db.run("UPDATE pacer_accounts SET is_unverified = 0 WHERE member = \(member.key)")
    try db.events.record("account.verified", member: member.key)
  }

  func sendVerification(to member: Member) throws {
    try sendLink(
      .verify, lasting: settings.accounts.signUp.verifyLinkLife, to: member, in: .verifyAddress)
  }
}

extension Notice {
  static let verifyAddress: Notice = carryingLink(MessageKind("verify-address", isSecurity: true))
}
