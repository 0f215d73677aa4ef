import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Accounts {
  /// Mails a link if the address is a member's and within its limit. It returns nothing, so that
  /// no caller can reveal which it was.
  package func requestReset(for email: EmailAddress, from client: String? = nil) throws {
    let rules: AccountSettings = settings.accounts
    // Checked before the look-up. If only members' requests failed on a bad key, the error would
    // reveal which addresses are members'.
    try scope.app.key.requireSound()
    let claimant: Claimant = try claimant(email)
    guard try scope.attempts.count(.resetRequest, of: claimant) < rules.resetsPerWindow else {
      return
    }
    try scope.attempts.add(
      .resetRequest, of: claimant, from: client, countingFor: rules.resetWindow)
    try claimant.member.map(scope.settled).map(sendResetLink)
  }

  func sendResetLink(to member: Member) throws {
    try sendLink(.reset, lasting: settings.accounts.resetLinkLife, to: member, in: .passwordReset)
    try scope.record("password.reset_requested", about: member.key)
  }

  /// Welcomes a member, with the app's links and one to set a password.
  package func invite(_ member: Member) throws {
    guard member.status != .deleted else { return }
    let rules: AccountSettings = settings.accounts
    try sendLink(
      .invite, lasting: rules.inviteLinkLife, to: member, in: .welcome,
      ["ios_app": rules.iosApp?.text, "android_app": rules.androidApp?.text])
    try scope.record("account.invited", about: member.key)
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
    _ purpose: Token.Purpose, lasting life: Span, to member: Member, in notice: Notice<TokenValues>,
    _ values: JSON = [:], at address: EmailAddress? = nil, for session: SessionKey? = nil
  ) throws {
    let (token, secret): (Token, Secret) = try scope.tokens.issue(
      purpose, to: member.key, at: address?.description ?? member.firstAddress, for: session,
      lasting: life)
    let page: String = purpose == .verify ? "verify" : "reset"
    let link = Secret(settings.links.link(to: page, token: secret.revealed))
    try scope.notify(
      member, of: notice,
      TokenValues(details: values.merging(["expires_at": token.expiresAt]), tokenKey: token.key),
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

extension Notice<TokenValues> {
  static let passwordReset: Notice = carryingToken(MessageKind("password-reset", isSecurity: true))
  /// Security messages are sent first. This is not one, so that inviting a whole member list does
  /// not delay someone's reset link.
  static let welcome: Notice = carryingToken(MessageKind("welcome"))
}

extension Notice<JSON> {
  static let passwordChanged: Notice = .init(MessageKind("password-changed", isSecurity: true))
}
