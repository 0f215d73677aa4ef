import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Fitness {
  /// Signs the member out everywhere but in `session`.
  package func changePassword(
    of session: MemberSession, to password: Secret, confirmation: Secret, in store: Store
  ) throws {
    let caller: Caller = .session(session)
    let old: PasswordHash? = try read(from: store) { scope in
      try caller.authority.require(.control, on: session.member, in: scope)
      try caller.requireRecentSignIn(in: scope)
      return try scope.accounts.passwordHash(of: session.member)
    }
    let hash: PasswordHash = try settings.accounts.passwords.hash(
      password, confirmedBy: confirmation)
    if session.mustChangePassword, try old?.matches(Secret(password.revealed.composed)) == true {
      throw Refusal(.invalid, "password_unchanged", "the temporary password cannot be kept")
    }
    try write(to: store) { scope in
      try caller.confirm(in: scope)
      try scope.accounts.replacePassword(
        of: scope.settled(session.member), with: hash, through: "session", by: caller.actor,
        sparing: session)
    }
  }

  /// For when no link can be mailed. It unlocks the account and signs it out, and the answer is the
  /// only sight of the password.
  package func issueTemporaryPassword(to member: MemberKey, by actor: Actor, in store: Store) throws
    -> JSON
  {
    let password: Secret = settings.accounts.passwords.random()
    let hash: PasswordHash = try settings.accounts.passwords.hash(password)
    return try write(to: store) { scope in
      let member: Member = try scope.settled(member)
      let end: Instant = try scope.accounts.lend(hash, to: member, by: actor)
      return ["member": member.id, "password": password.revealed, "expires_at": end]
    }
  }
}

extension Accounts {
  func hasTemporaryPassword(_ member: MemberKey) throws -> Bool {
    try db.exists(
      "SELECT 1 FROM pacer_accounts WHERE member = \(member) AND temporary_until IS NOT NULL")
  }

  /// Whoever knew the old password, or held a link, is left with nothing.
  func replacePassword(
    of member: Member, with hash: PasswordHash, through means: String, by actor: Actor,
    sparing session: MemberSession? = nil
  ) throws {
    try store(hash, for: member.key)
    try voidCredentials(of: member.key, sparing: session?.key)
    try scope.addressChanges.withdraw(AddressChanges.Kind.allCases, of: member)
    try db.run("UPDATE pacer_sessions SET must_change_password = 0 WHERE member = \(member.key)")
    try db.events.record("password.changed", member: member.key, ["by": means])
    try db.audit.record(
      "password.change", on: "member", by: actor, member: member.key, after: ["by": means])
    try scope.notify(member, of: .passwordChanged, ["changed_at": now])
  }

  fileprivate func lend(_ hash: PasswordHash, to member: Member, by actor: Actor) throws -> Instant
  {
    guard member.status != .deleted else { throw Refusal.memberDeleted }
    guard member.email != nil else {
      throw Refusal(.conflict, "no_email", "a password needs an email address to sign in with")
    }
    let end: Instant = now + settings.accounts.sessions.temporaryPasswordLife
    try claim(member)
    try voidCredentials(of: member.key)
    try store(hash, for: member.key, until: end)
    try release(member, because: .admin)
    try db.events.record("password.changed", member: member.key, ["by": "admin"])
    try db.audit.record(
      "password.temporary", on: "member", by: actor, member: member.key, after: ["expires_at": end])
    return end
  }
}
