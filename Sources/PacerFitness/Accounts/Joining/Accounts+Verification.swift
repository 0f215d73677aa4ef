import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem

/// Staff vouch for the members they add. Only someone who signed up has to prove their address.
extension Accounts {
  func isVerified(_ member: Member) throws -> Bool {
    try !db.exists("SELECT 1 FROM pacer_accounts WHERE member = \(member.key) AND is_unverified")
  }

  /// If a new sign-up's password worked, trying it would tell whether the address had been free.
  /// One that has worked before goes on working.
  func awaitsProof(_ member: MemberKey) throws -> Bool {
    try !settings.accounts.signUp.signsInUnverified
      && db.exists(
        """
        SELECT 1 FROM pacer_accounts WHERE member = \(member) AND is_unverified AND NOT is_admitted
        """)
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

  package func hasPassword(_ member: MemberKey) throws -> Bool {
    try passwordHash(of: member) != nil
  }

  fileprivate func verify(_ secret: Secret) throws {
    let token: Token = try verificationToken(secret)
    let member: Member = try scope.settled(token.member)
    try scope.tokens.spend(token)
    guard token.address == nil || token.address == member.email?.description else {
      return try scope.addressChanges.complete(token, of: member)
    }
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

extension Fitness {
  /// Confirms a sign-up or a new email. With `password`, it must also be the account's: the owner
  /// of an address then cannot confirm by mistake what a stranger asked for. An account that has
  /// no password is known by its present phone or email instead.
  package func verify(_ link: Secret, password: Secret?, from client: String?, in store: Store)
    throws
  {
    let (member, hash): (Member, PasswordHash?) = try read(from: store) { scope in
      let key: MemberKey = try scope.accounts.verificationToken(link).member
      return (try scope.members.get(key), try scope.accounts.passwordHash(of: key))
    }
    let claimant: Claimant = Claimant(member.key)
    var isWrong: Bool = false
    if let password, let hash {
      isWrong = try settings.accounts.passwords.match(password, against: hash, costliest: 0) == nil
    } else if let password {
      isWrong = !member.hasAddress(password.revealed)
    }
    try write(to: store) { scope in
      if password != nil, let lock = try scope.accounts.lock(on: claimant) { throw lock.refusal }
      guard isWrong else { return try scope.accounts.verify(link) }
      try scope.accounts.recordFailure(of: claimant, from: client)
    }
    if isWrong {
      let asked: String = hash == nil ? "present phone or email" : "password"
      throw Refusal(.unauthenticated, "invalid_credentials", "this is not the account's \(asked)")
    }
  }
}

extension Member {
  /// Text that is no address or number simply matches neither.
  fileprivate func hasAddress(_ typed: String) -> Bool {
    email != nil && email == (try? EmailAddress(parsing: typed))
      || phone != nil && phone == (try? PhoneNumber(parsing: typed))
  }
}

extension Notice {
  static let verifyAddress: Notice = carryingLink(MessageKind("verify-address", isSecurity: true))
}
