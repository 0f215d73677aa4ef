import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// Staff vouch for the members they add. Only someone who signed up has to prove their address.
extension Accounts {
  func isVerified(_ member: Member) throws -> Bool { try !isUnverified(member.key) }

  func isUnverified(_ member: MemberKey) throws -> Bool {
    try db.exists("SELECT 1 FROM pacer_accounts WHERE member = \(member) AND is_unverified")
  }

  /// For someone who has just signed up.
  func openUnverified(for member: MemberKey, with hash: PasswordHash?) throws {
    try db.run("INSERT INTO pacer_accounts (member, is_unverified) VALUES (\(member), 1)")
    if let hash { try store(hash, for: member) }
  }

  /// Whether the member's password is refused until their address is proved. Otherwise, signing up
  /// and then signing in would reveal whether the address was free. A password that has already
  /// been used to sign in goes on working.
  func awaitsProof(_ member: MemberKey) throws -> Bool {
    try !settings.accounts.verification.signsInUnverified
      && db.exists(
        """
        SELECT 1 FROM pacer_accounts WHERE member = \(member) AND is_unverified AND NOT is_admitted
        """)
  }

  /// Call before anything that is paid for.
  func requireVerified(_ member: Member) throws {
    guard try isVerified(member) else {
      throw Refusal(.forbidden, "address_unverified", "the member must verify their address first")
    }
  }

  /// Returns whether there was anything to send.
  package func resendVerification(to member: SettledMember, from client: String?) throws -> Bool {
    guard member.email != nil, try !isVerified(member) else { return false }
    try scope.attempts.admit(
      .verifyResend, of: Claimant(member.key), from: client,
      atMost: settings.accounts.verification.resends, per: VerificationSettings.window)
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
    try scope.present.record("account.verified", about: member.key)
  }

  func sendVerification(to member: Member) throws {
    try sendLink(
      .verify, lasting: settings.accounts.verification.verifyLinkLife, to: member,
      in: .verifyAddress)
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
    let claimant = Claimant(member.key)
    var isWrong: Bool = false
    if let password, let hash {
      isWrong =
        try settings.accounts.passwords.match(password, against: hash, costliest: .init()) == nil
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
    let isOwnEmail: Bool = email != nil && email == (try? EmailAddress(parsing: typed))
    return isOwnEmail || (phone != nil && phone == (try? PhoneNumber(parsing: typed)))
  }
}

extension Notice<TokenValues> {
  static let verifyAddress: Notice = carryingToken(MessageKind("verify-address", isSecurity: true))
}
