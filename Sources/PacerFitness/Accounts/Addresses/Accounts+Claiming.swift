import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// For hooks: an unproved account is about to pass to the owner of its address.
struct AccountClaimed {
  let member: MemberKey
}

/// Anyone can sign up with any address, so until it is proved, the account can lose the address or
/// be handed to its real owner.
extension Accounts {
  /// Whether the member `m` is a sign-up whose `firstAddress` is not proved.
  static let isUnproved: SQL = """
    (m.role = 'member'
      AND EXISTS (SELECT 1 FROM pacer_accounts WHERE member = m.key AND is_unverified))
    """

  /// Whether staff, by giving these fields, vouch for an account that signed itself up.
  func isClaimed(_ member: Member, by fields: MemberFields) throws -> Bool {
    let givesFirstAddress: Bool = fields.email != nil || fields.phone != nil && member.email == nil
    let makesStaff: Bool = fields.role ?? .member != .member
    let namesOwner: Bool = givesFirstAddress || makesStaff || fields.passwordHash != nil
    return try namesOwner && !isVerified(member)
  }

  /// If `fields` mean that staff vouch for an unproved sign-up, clears what the sign-up entered,
  /// saves the addresses that staff give, and marks the account verified.
  func claim(_ member: Member, ifNamedBy fields: MemberFields) throws {
    guard try isClaimed(member, by: fields) else { return }
    try clearSignUp(of: member)
    let cleared: Member = try scope.members.get(member.key)
    // The account is about to count as verified, so if staff give only an email, the unproved phone
    // is dropped.
    try scope.members.readdress(
      cleared, email: fields.email ?? cleared.email,
      phone: fields.phone ?? (fields.email == nil ? cleared.phone : nil))
    try markVerified(cleared)
  }

  /// Hands an unproved account to the owner of its address. Any other stays as it is.
  func claim(_ member: Member) throws {
    guard try !isVerified(member) else { return }
    try clearSignUp(of: member)
    try markVerified(member)
  }

  /// Makes room for someone who has proved the address or was given it. The sign-up that held it
  /// goes on under its other address. Without one it has no way in, and so is deleted.
  func evictUnproved(from address: String, for newcomer: MemberKey?) throws {
    guard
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
    try scope.members.dropFirstAddress(of: member)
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
    try scope.runHooks(on: AccountClaimed(member: key))
    try scope.members.clearStatements(of: key)
    try db.run(
      """
      UPDATE pacer_accounts SET password_hash = NULL, temporary_until = NULL,
        imported_digest = NULL, first_sign_in_at = NULL, last_sign_in_at = NULL, is_admitted = 0
      WHERE member = \(key)
      """)
    try scope.outbox.dropWaiting(for: key, because: "the account was claimed", in: db)
    try scope.present.record("account.claimed", about: key)
  }
}
