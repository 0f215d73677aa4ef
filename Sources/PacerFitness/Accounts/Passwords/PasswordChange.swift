import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct TemporaryPassword: Record {
  let member: MemberID
  let password: String
  let expiresAt: Instant
}

extension Fitness {
  /// Signs the member out everywhere but in `session`.
  package func changePassword(
    of session: MemberSession, to password: Secret, confirmation: Secret, in store: Store
  ) throws {
    let old: PasswordHash? = try read(from: store) { scope in
      try session.authority.require(.control, on: session.member, in: scope)
      try scope.sessions.requireRecentSignIn(session)
      return try scope.accounts.passwordHash(of: session.member)
    }
    let hash: PasswordHash = try settings.accounts.passwords.hash(
      password, confirmedBy: confirmation)
    if session.mustChangePassword, try old?.matches(Secret(password.revealed.composed)) == true {
      throw Refusal(.invalid, "password_unchanged", "the temporary password cannot be kept")
    }
    try write(to: store) { scope in
      try scope.sessions.confirm(session)
      try scope.accounts.replacePassword(
        of: scope.settled(session.member), with: hash, through: "session",
        by: Actor(member: session.member),
        sparing: session)
    }
  }

  /// For when no link can be mailed. It unlocks the account and ends its sessions. Only the hash is
  /// stored, so the password cannot be shown again.
  package func issueTemporaryPassword(to member: MemberKey, by actor: Actor, in store: Store) throws
    -> TemporaryPassword
  {
    let password: Secret = settings.accounts.passwords.random()
    let hash: PasswordHash = try settings.accounts.passwords.hash(password)
    return try write(to: store) { scope in
      let member: Member = try scope.settled(member)
      let end: Instant = try scope.accounts.lend(hash, to: member, by: actor)
      return TemporaryPassword(member: member.id, password: password.revealed, expiresAt: end)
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
    try scope.record("password.changed", about: member.key, ["by": means])
    try db.audit.record(
      "password.change", on: "member", by: actor, about: member.key, after: ["by": means])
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
    try scope.record("password.changed", about: member.key, ["by": "admin"])
    try db.audit.record(
      "password.temporary", on: "member", by: actor, about: member.key, after: ["expires_at": end])
    return end
  }
}
