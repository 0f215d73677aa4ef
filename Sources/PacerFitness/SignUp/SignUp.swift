import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

struct SignUpSettings: SectionSettings {
  let isOpen: Bool
  let perClient: Int

  static let section: String = "Accounts"
  static let window: Span = .hours(1)

  init(_ section: SettingsSection) throws {
    isOpen = try section.value("SignUp", default: false)
    perClient = try section.value("SignUpsPerClient", default: 10, in: 1...100_000)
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
    let rules: SignUpSettings = settings[SignUpSettings.self]
    guard rules.isOpen else {
      throw Refusal(.forbidden, "signup_closed", "sign-up is off; see SignUp in [Accounts]")
    }
    // With both, proving one address would give a hold on the other, which may be someone else's.
    let isByEmail: Bool = wishes.email != nil && password != nil && wishes.phone == nil
    let isByPhone: Bool = wishes.phone != nil && password == nil && wishes.email == nil
    guard isByEmail || isByPhone else {
      throw Failure.input("give either an email and a password, or only a phone")
    }
    // Before the address is looked up, or the refusal would tell whether it is taken.
    try read(from: store) { try age?.check(ownEmail: wishes.email, at: $0.now) }
    // Counted first, so that a client past its limit costs no hash.
    try write(to: store) {
      try $0.attempts.admit(
        .signUp, from: client, atMost: rules.perClient, per: SignUpSettings.window)
    }
    let hash: PasswordHash? = try password.map(settings.accounts.passwords.hash)
    try write(to: store) { scope in
      if let email = wishes.email, try scope.members.find(email)?.status ?? .deleted != .deleted {
        try scope.accounts.requestReset(for: email, from: client)
      } else if let holder = try wishes.phone.flatMap(scope.members.find), holder.status != .deleted
      {
        try Registration(scope: scope).registerAgain(holder, with: wishes, age: age)
      } else {
        try Registration(scope: scope).register(wishes, age: age, hash: hash)
      }
      if let phone = wishes.phone {
        try scope.phoneCodes.send(to: phone, from: client, hasWhatsApp: hasWhatsApp)
      }
    }
  }
}

private struct Registration: Operations {
  let scope: Scope
  /// Takes only the fields that are a member's own to choose.
  func register(_ wishes: MemberFields, age: StatedAge?, hash: PasswordHash?) throws {
    var fields = MemberFields()
    (fields.email, fields.phone, fields.name) = (wishes.email, wishes.phone, wishes.name)
    (fields.zone, fields.language) = (wishes.zone, wishes.language)
    let member: SettledMember = try scope.members.create(fields)
    try scope.accounts.openUnverified(for: member.key, with: hash)
    try scope.record("account.signed_up", about: member.key)
    if let age { try scope.guardians.state(age, of: member, mayCorrect: false) }
    if member.email != nil { try scope.accounts.sendVerification(to: member) }
  }

  /// An earlier sign-up with this number that was never proved gives way to the new one.
  func registerAgain(_ holder: Member, with wishes: MemberFields, age: StatedAge?)
    throws
  {
    guard holder.email == nil, try !scope.accounts.isVerified(holder)
    else { return }
    try scope.accounts.clearSignUp(of: scope.settled(holder.key))
    var fields = MemberFields()
    (fields.name, fields.zone, fields.language) = (wishes.name, wishes.zone, wishes.language)
    fields.joined = .exact(now)
    let member: SettledMember = try scope.members.update(holder.key, with: fields)
    if let age { try scope.guardians.state(age, of: member, mayCorrect: false) }
  }
}
