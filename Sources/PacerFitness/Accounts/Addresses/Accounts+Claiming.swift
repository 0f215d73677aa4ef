import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem

/// Anyone can sign up with any address, so such an account has no hold on it until that is proved.
extension Accounts {
  /// Whether the member `m` is a sign-up whose `firstAddress` is not proved.
  static let isUnproved: SQL = """
    (m.role = 'member'
      AND EXISTS (SELECT 1 FROM pacer_accounts WHERE member = m.key AND is_unverified))
    """

  /// Whether staff, by giving these fields, vouch for an account that signed itself up.
  func isClaimed(_ member: Member, by fields: MemberFields) throws -> Bool {
    let namesOwner: Bool =
      fields.email != nil || fields.phone != nil && member.email == nil
      || fields.passwordHash != nil || fields.role ?? .member != .member
    return try namesOwner && !isVerified(member)
  }

  /// Hands an unproved account to the owner of its address. Any other stays as it is.
  func claim(_ member: Member) throws {
    guard try !isVerified(member) else { return }
    try clearSignUp(of: member)
    try markVerified(member)
  }

  /// Makes room for someone who has proved the address or was given it. The sign-up that held it
  /// goes on under its other address. Without one it has no way in, and so is deleted.
  func evictUnproved(from address: String?, for newcomer: MemberKey?) throws {
    guard let address,
      let key: MemberKey = try db.value(
        """
        SELECT key FROM pacer_members m
        WHERE (email = \(address) OR phone = \(address) AND email IS NULL)
          AND key IS NOT \(newcomer) AND \(Self.isUnproved)
        """)
    else { return }
    let member: Member = try scope.settled(key)
    // A phone beside an email was proved or assigned.
    let other: PhoneNumber? = member.email == nil ? nil : member.phone
    if other == nil { try scope.privacy.requestDeletion(key, by: "pacer") }
    try voidCredentials(of: key)
    try db.run("UPDATE pacer_members SET email = NULL, phone = \(other) WHERE key = \(key)")
    guard other != nil else { return }
    try db.run("UPDATE pacer_accounts SET password_hash = NULL WHERE member = \(key)")
    try markVerified(member)
  }

  /// Removes every way in, and all that was said in the owner's name.
  func clearSignUp(of member: Member) throws {
    let key: MemberKey = member.key
    try voidCredentials(of: key)
    try scope.tokens.void(.guardian, of: key)
    try release(member, because: .reset)
    try scope.guardians.activate(key, because: "claimed", at: now)
    for table in DataMap.tables where table.speaksForOwner {
      try db.run("DELETE FROM \(table.sql) WHERE member = \(key)")
    }
    try db.run(
      """
      UPDATE pacer_accounts SET password_hash = NULL, temporary_until = NULL,
        imported_digest = NULL, first_sign_in_at = NULL, last_sign_in_at = NULL, is_admitted = 0
      WHERE member = \(key)
      """)
    try db.run(
      """
      UPDATE pacer_members SET name = NULL, phone = iif(email IS NULL, phone, NULL)
      WHERE key = \(key)
      """)
    try Outbox(key: scope.app.key).dropWaiting(for: key, because: "the account was claimed", in: db)
    try db.events.record("account.claimed", member: key)
  }
}
