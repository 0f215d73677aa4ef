import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Accounts {
  /// Mails a link if the address is a member's and within its limit. It returns nothing, so that
  /// no caller can reveal which it was.
  package func requestReset(for email: EmailAddress, from client: String? = nil) throws {
    let rules: AccountSettings = settings.accounts
    // For everyone alike, or the refusal would tell whose address it is.
    try scope.app.key.requireSound()
    let claimant: Claimant = try claimant(email)
    guard try scope.attempts.count(.resetRequest, of: claimant) < rules.resetsPerWindow else {
      return
    }
    try scope.attempts.add(
      .resetRequest, of: claimant, from: client, countingFor: rules.resetWindow)
    guard let member = try claimant.member.map(scope.settled) else { return }
    try sendLink(.reset, lasting: rules.resetLinkLife, to: member, in: .passwordReset)
    try db.events.record("password.reset_requested", member: member.key)
  }

  /// Welcomes a member, with the app's links and one to set a password.
  package func invite(_ member: Member) throws {
    guard member.status != .deleted else { return }
    let rules: AccountSettings = settings.accounts
    try sendLink(
      .invite, lasting: rules.inviteLinkLife, to: member, in: .welcome,
      ["ios_app": rules.iosApp?.text, "android_app": rules.androidApp?.text])
    try db.events.record("account.invited", member: member.key)
  }

  /// The token of a link that may set a password. Looking does not use it up.
  package func passwordToken(_ secret: Secret) throws -> Token {
    try scope.tokens.find(secret, for: [.reset, .invite])
  }

  fileprivate func setPassword(_ hash: PasswordHash, with secret: Secret) throws -> Member {
    let token: Token = try passwordToken(secret)
    let member: Member = try scope.settled(token.member)
    try scope.tokens.spend(token)
    if token.address == nil || token.address == member.firstAddress { try claim(member) }
    try release(member, because: .reset)
    try replacePassword(
      of: member, with: hash, through: token.purpose.rawValue, by: Actor(member: member.key))
    return member
  }

  func sendLink(
    _ purpose: Token.Purpose, lasting life: Span, to member: Member, in notice: Notice,
    _ values: JSON = [:], at address: EmailAddress? = nil, for session: Key<MemberSession>? = nil
  ) throws {
    let (token, secret): (Token, Secret) = try scope.tokens.issue(
      purpose, to: member.key, at: address?.description ?? member.firstAddress, for: session,
      lasting: life)
    let page: String = purpose == .verify ? "verify" : "reset"
    let link: Secret = Secret("\(settings.accounts.linkBase)/\(page)?token=\(secret.revealed)")
    try scope.notify(
      member, of: notice, values.merging(["token_key": token.key, "expires_at": token.expiresAt]),
      secrets: ["link": link], address: address?.description, expiresAt: token.expiresAt)
  }
}

extension Fitness {
  /// Sets a password through a reset or welcome link. A refused password leaves the link usable.
  @discardableResult
  package func completeReset(
    token: Secret, password: Secret, confirmation: Secret, in store: Store
  ) throws -> Member {
    // Checked first so that a dead link costs no hash, and again under the write lock.
    _ = try read(from: store) { try $0.accounts.passwordToken(token) }
    let hash: PasswordHash = try settings.accounts.passwords.hash(
      password, confirmedBy: confirmation)
    return try write(to: store) { try $0.accounts.setPassword(hash, with: token) }
  }
}

extension Notice {
  static let passwordReset: Notice = carryingLink(MessageKind("password-reset", isSecurity: true))
  /// Not a security message, or a list's worth of them would hold up someone's reset link.
  static let welcome: Notice = carryingLink(MessageKind("welcome"))
  static let passwordChanged: Notice = Notice(MessageKind("password-changed", isSecurity: true))

  static func carryingLink(_ kind: MessageKind) -> Notice {
    Notice(kind, isEssential: true) { values, _, scope in
      try scope.tokens.isLive(Key(parsing: values["token_key"].plainText))
    }
  }
}
