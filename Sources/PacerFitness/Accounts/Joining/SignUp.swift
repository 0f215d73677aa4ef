import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

struct SignUpSettings: Sendable {
  let isOpen: Bool
  /// Whether a password works before its address is proved. It tells who is a member already.
  let signsInUnverified: Bool
  let perClient: Int
  let verifyLinkLife: Span
  let resends: Int
  let addressChanges: Int

  static let window: Span = .hours(1)

  init(_ section: SettingsSection) throws {
    isOpen = try section.value("SignUp", default: false)
    signsInUnverified = try section.value("SignInUnverified", default: false)
    addressChanges = try section.value("AddressChanges", default: 5, in: 1...100)
    perClient = try section.value("SignUpsPerClient", default: 10, in: 1...100_000)
    verifyLinkLife = try section.value(
      "VerifyLinkLife", default: .days(1), in: .seconds(1)...(.days(90)))
    resends = try section.value("VerifyResends", default: 3, in: 1...100)
  }
}

extension Fitness {
  /// Adds a Freemium member. An address that is taken gets the means to sign in instead, and the
  /// caller is not told which it was.
  package func signUp(
    _ wishes: MemberFields, age: StatedAge? = nil, password: Secret?, from client: String?,
    hasWhatsApp: Bool,
    in store: Store
  ) throws {
    let rules: SignUpSettings = settings.accounts.signUp
    guard rules.isOpen else {
      throw Refusal(.forbidden, "signup_closed", "sign-up is off; see SignUp in [Accounts]")
    }
    // With both, proving one address would give a hold on the other, which may be someone else's.
    guard (wishes.email == nil) != (wishes.phone == nil), (wishes.email == nil) == (password == nil)
    else { throw Failure.input("give either an email and a password, or only a phone") }
    // Before the address is looked up, or the refusal would tell whether it is taken.
    try read(from: store) { try age?.check(ownEmail: wishes.email, at: $0.now) }
    // Counted first, so that a client past its limit costs no hash.
    try write(to: store) {
      try $0.attempts.admit(
        .signUp, from: client, atMost: rules.perClient, per: SignUpSettings.window)
    }
    let hash: PasswordHash? = try password.map(settings.accounts.passwords.hash)
    try write(to: store) { scope in
      if let email = wishes.email, try scope.members.find(email) != nil {
        try scope.accounts.requestReset(for: email, from: client)
      } else if let holder = try wishes.phone.flatMap(scope.members.find) {
        try scope.accounts.registerAgain(holder, with: wishes, age: age)
      } else {
        try scope.accounts.register(wishes, age: age, hash: hash)
      }
      if let phone = wishes.phone {
        try scope.phoneCodes.send(to: phone, from: client, hasWhatsApp: hasWhatsApp)
      }
    }
  }
}

extension Accounts {
  /// Takes only the fields that are a member's own to choose.
  fileprivate func register(_ wishes: MemberFields, age: StatedAge?, hash: PasswordHash?) throws {
    var fields: MemberFields = MemberFields()
    (fields.email, fields.phone, fields.name) = (wishes.email, wishes.phone, wishes.name)
    (fields.zone, fields.language) = (wishes.zone, wishes.language)
    let member: Member = try scope.members.create(fields)
    try db.run("INSERT INTO pacer_accounts (member, is_unverified) VALUES (\(member.key), 1)")
    if let hash { try store(hash, for: member.key) }
    try db.events.record("account.signed_up", member: member.key)
    if let age { try scope.guardians.state(age, of: member, mayCorrect: false) }
    if member.email != nil { try sendVerification(to: member) }
  }

  /// An earlier sign-up with this number that was never proved gives way to the new one.
  fileprivate func registerAgain(_ holder: Member, with wishes: MemberFields, age: StatedAge?)
    throws
  {
    guard holder.email == nil, holder.status != .deleted, try !isVerified(holder) else { return }
    try clearSignUp(of: scope.settled(holder.key))
    var fields: MemberFields = MemberFields()
    (fields.name, fields.zone, fields.language) = (wishes.name, wishes.zone, wishes.language)
    fields.joined = .exact(now)
    let member: Member = try scope.members.update(holder.key, with: fields)
    if let age { try scope.guardians.state(age, of: member, mayCorrect: false) }
  }
}
