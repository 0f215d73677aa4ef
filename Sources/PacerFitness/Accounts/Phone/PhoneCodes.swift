import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Signing in with a code sent to a phone. A number that is nobody's meets the same answers and
/// the same limits as a member's.
package struct PhoneCodes: Operations {
  package let scope: Scope

  private var rules: CodeSettings { settings.accounts.codes }

  package func send(to phone: PhoneNumber, from client: String?, hasWhatsApp: Bool) throws {
    let claimant: Claimant = try unlockedClaimant(phone)
    try admit(phone, from: client)
    guard let member = try claimant.member.map(scope.settled) else { return }
    let channel: Channel = try nextChannel(of: member, from: client, hasWhatsApp: hasWhatsApp)
    let (token, code): (Token, Secret) = try scope.tokens.issueCode(
      .code, to: member.key, at: phone, lasting: rules.life)
    try scope.notify(
      member, of: .signInCode,
      TokenValues(details: ["minutes": rules.life.minutesRoundedUp], tokenKey: token.key),
      secrets: ["code": code], channel: channel, expiresAt: token.expiresAt)
    try scope.record("account.code_requested", about: member.key, ["channel": channel])
  }

  /// Counts a code against the number itself, whichever account asks for it and why.
  func admit(_ phone: PhoneNumber, from client: String?) throws {
    // Checked for every number. If only members' requests failed on a bad key, the error would
    // reveal which numbers are members'.
    try scope.app.key.requireSound()
    try scope.attempts.admit(.codeRequest, from: client, atMost: rules.perClient, per: rules.window)
    try scope.attempts.admit(
      .codeRequest, of: Claimant(stranger: phone.description, key: scope.app.key), from: client,
      atMost: rules.perNumber, per: rules.window)
  }

  /// Whoever asks again did not get the last code, so SMS and WhatsApp take turns.
  func nextChannel(of member: Member, from client: String?, hasWhatsApp: Bool) throws -> Channel {
    let claimant = Claimant(member.key)
    let unanswered: Int = try scope.attempts.count(.unansweredCode, of: claimant)
    try scope.attempts.add(.unansweredCode, of: claimant, from: client, countingFor: rules.window)
    return hasWhatsApp && !unanswered.isMultiple(of: 2) ? .whatsapp : .sms
  }

  /// A token that sets a password as a mailed link's does, for a member who has given their code.
  /// A code is not enough to replace the password that opens the console.
  package func resetToken(for member: Member) throws -> ResetToken {
    guard member.role != .admin else { throw Authority.aboveCaller }
    let (token, secret): (Token, Secret) = try scope.tokens.issue(
      .reset, to: member.key, at: member.phone?.description, lasting: rules.life)
    try scope.record("password.reset_requested", about: member.key)
    return ResetToken(resetToken: secret.revealed, expiresAt: token.expiresAt)
  }

  /// A wrong code is returned as a failure, because throwing would roll back the failed attempt.
  func spend(_ code: Secret, _ purpose: Token.Purpose, of claimant: Claimant, from client: String?)
    throws -> Result<Token, Refusal>
  {
    if let lock = try scope.accounts.lock(on: claimant, for: .code) { throw lock.refusal }
    guard let member = try claimant.member.map(scope.settled),
      let token = try scope.tokens.spend(code: code, purpose, of: member)
    else {
      let lock: Lockout? = try scope.accounts.recordFailure(of: claimant, by: .code, from: client)
      return .failure(
        Refusal(
          .unauthenticated, "code_invalid", "the code is wrong, used or expired",
          details: lock?.details ?? [:]))
    }
    try scope.attempts.clear(.wrongCode, of: claimant)
    try scope.attempts.clear(.unansweredCode, of: claimant)
    return .success(token)
  }

  fileprivate func redeem(_ code: Secret, for phone: PhoneNumber, from client: String?) throws
    -> Result<Member, Refusal>
  {
    let token: Token
    switch try spend(code, .code, of: unlockedClaimant(phone), from: client) {
    case .success(let spent): token = spent
    case .failure(let refusal): return .failure(refusal)
    }
    let member: Member = try scope.members.get(token.member)
    // The code proves the number, but not an email address. Soon after a sign-up, it verifies that
    // sign-up. Later, someone else may have made the sign-up, so what they entered is cleared.
    if member.email == nil, now < member.joinedAt + rules.window {
      try scope.accounts.markVerified(member)
    } else if member.email == nil {
      try scope.accounts.claim(member)
    }
    return .success(try scope.members.get(member.key))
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

package struct ResetToken: Record {
  let resetToken: String
  let expiresAt: Instant
}

extension Fitness {
  /// Spends the code and does `work` in one commit, or throws once the failure has been counted.
  package func redeem<Value>(
    _ code: Secret, for phone: PhoneNumber, from client: String?, in store: Store,
    _ work: (Scope, Member) throws -> Value
  ) throws -> Value {
    let verdict: Result<Value, Refusal> = try write(to: store) { scope in
      switch try scope.phoneCodes.redeem(code, for: phone, from: client) {
      case .failure(let refusal): return .failure(refusal)
      case .success(let member):
        // The number is proved even if its member may not come in yet.
        do {
          return .success(try work(scope, member))
        } catch let refusal as Refusal {
          return .failure(refusal)
        }
      }
    }
    return try verdict.get()
  }
}

extension Scope {
  package var phoneCodes: PhoneCodes { PhoneCodes(scope: self) }
}

extension Notice<TokenValues> {
  static let signInCode: Notice = carryingToken(MessageKind("sign-in-code", isSecurity: true))
}
