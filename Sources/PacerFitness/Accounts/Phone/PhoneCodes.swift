import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Signing in with a code sent to a phone. A number that is nobody's meets the same answers and
/// the same limits as a member's.
package struct PhoneCodes: Feature {
  let scope: Scope

  private var rules: CodeSettings { settings.accounts.codes }

  /// Whoever asks again did not get the last code, so SMS and WhatsApp take turns.
  package func send(to phone: PhoneNumber, from client: String?, hasWhatsApp: Bool) throws {
    // For everyone alike, or the refusal would tell whose number it is.
    try scope.app.key.requireSound()
    let claimant: Claimant = try unlockedClaimant(phone)
    let attempts: Attempts = scope.attempts
    try attempts.admit(.codeRequest, from: client, atMost: rules.perClient, per: rules.window)
    try attempts.admit(
      .codeRequest, of: claimant, from: client, atMost: rules.perNumber, per: rules.window)
    guard let member = try claimant.member.map(scope.settled) else { return }
    let unanswered: Int = try attempts.count(.unansweredCode, of: claimant)
    try attempts.add(.unansweredCode, of: claimant, from: client, countingFor: rules.window)
    let channel: Channel = hasWhatsApp && !unanswered.isMultiple(of: 2) ? .whatsapp : .sms
    let (token, code): (Token, Secret) = try scope.tokens.issueCode(to: member, lasting: rules.life)
    try scope.notify(
      member, of: .signInCode, ["token_key": token.key, "minutes": rules.life.minutesRoundedUp],
      secrets: ["code": code], channel: channel, expiresAt: token.expiresAt)
    try db.events.record("account.code_requested", member: member.key, ["channel": channel])
  }

  /// A token that sets a password as a mailed link's does, for a member who has given their code.
  package func resetToken(for member: Member) throws -> JSON {
    let (token, secret): (Token, Secret) = try scope.tokens.issue(
      .reset, to: member.key, lasting: rules.life)
    try db.events.record("password.reset_requested", member: member.key)
    return ["reset_token": secret.revealed, "expires_at": token.expiresAt]
  }

  fileprivate func redeem(_ code: Secret, for phone: PhoneNumber, from client: String?) throws
    -> Result<Member, Refusal>
  {
    let claimant: Claimant = try unlockedClaimant(phone)
    guard let member = try claimant.member.map(scope.settled),
      try scope.tokens.spend(code: code, of: member)
    else {
      let lock: Lockout? = try scope.accounts.recordFailure(of: claimant, by: .code, from: client)
      return .failure(
        Refusal(
          .unauthenticated, "code_invalid", "the code is wrong, used or expired",
          details: lock?.details ?? [:]))
    }
    try scope.attempts.clear(.wrongCode, of: claimant)
    try scope.attempts.clear(.unansweredCode, of: claimant)
    // The code proves the number, and says nothing about an email address.
    if member.email == nil { try scope.accounts.markVerified(member) }
    return .success(member)
  }

  private func unlockedClaimant(_ phone: PhoneNumber) throws -> Claimant {
    let claimant: Claimant =
      if let member = try scope.members.find(phone), member.status != .deleted {
        Claimant(member.key)
      } else {
        Claimant(stranger: phone.description, key: scope.app.key)
      }
    if let lock = try scope.accounts.lock(on: claimant, for: .code) { throw lock.refusal }
    return claimant
  }
}

extension Fitness {
  /// Spends the code and does `work` in one commit, or throws once the failure has been counted.
  package func redeem<Value>(
    _ code: Secret, for phone: PhoneNumber, from client: String?, in store: Store,
    _ work: (Scope, Member) throws -> Value
  ) throws -> Value {
    let verdict: Result<Value, Refusal> = try write(to: store) { scope in
      switch try scope.phoneCodes.redeem(code, for: phone, from: client) {
      case .success(let member): .success(try work(scope, member))
      case .failure(let refusal): .failure(refusal)
      }
    }
    return try verdict.get()
  }
}

extension Scope {
  package var phoneCodes: PhoneCodes { PhoneCodes(scope: self) }
}

extension Notice {
  static let signInCode: Notice = carryingLink(MessageKind("sign-in-code", isSecurity: true))
}
