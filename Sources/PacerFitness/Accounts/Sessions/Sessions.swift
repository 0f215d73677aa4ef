import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// The devices on which members are signed in. The store holds only digests of their tokens.
package struct Sessions: Operations {
  package let scope: Scope

  /// Beyond this the one that has been idle longest goes.
  private static let mostPerMember: Int = 100
  private static let signInsKept: Int = 10

  var rules: SessionSettings { settings.accounts.sessions }

  /// For a member who has just proved who they are. The tokens cannot be shown again later.
  package func open(for member: Member, by method: SignInMethod, on device: Device) throws
    -> SessionGrant
  {
    let isTemporary: Bool =
      try method == .password && scope.accounts.hasTemporaryPassword(member.key)
    return try open(for: member, by: method.rawValue, on: device, mustChangePassword: isTemporary)
  }

  func open(for member: Member, by method: String, on device: Device, mustChangePassword: Bool)
    throws -> SessionGrant
  {
    let token: Secret = Self.newToken()
    let key: SessionKey = try db.insert(
      """
      INSERT INTO pacer_sessions (member, digest, method, device, client, must_change_password,
        signed_in_at, last_active_at, expires_at)
      VALUES (\(member.key), \(token.digest), \(method), \(device.name), \(device.client),
        \(mustChangePassword), \(now), \(now), \(now + rules.idleLimit))
      """)
    try db.run(
      """
      INSERT INTO pacer_sign_ins (member, at, method, device, client)
      VALUES (\(member.key), \(now), \(method), \(device.name), \(device.client))
      """)
    try trim("pacer_sign_ins", of: member.key, to: Self.signInsKept, keeping: "key DESC")
    try trim(
      "pacer_sessions", of: member.key, to: Self.mostPerMember,
      keeping: "last_active_at DESC, key DESC")
    let isRemembered: Bool = device.isRemembered && !mustChangePassword
    return try grant(
      token, of: key, to: member, mustChangePassword: mustChangePassword,
      family: isRemembered ? Self.newFamily() : nil)
  }

  /// Those that are in use or can be refreshed, most recently active first.
  package func list(of member: MemberKey, current: MemberSession?) throws -> [SignedInDevice] {
    try db.records(
      """
      SELECT key AS session, device, client, signed_in_at, last_active_at, expires_at,
        refresh_until, key IS \(current?.key) AS current
      FROM pacer_sessions WHERE member = \(member) AND \(usable)
      ORDER BY last_active_at DESC, key DESC
      """)
  }

  /// Newest first.
  package func signIns(of member: MemberKey) throws -> [PastSignIn] {
    try db.records(
      """
      SELECT at, method, device, client FROM pacer_sign_ins
      WHERE member = \(member) ORDER BY key DESC
      """)
  }

  package func revoke(_ session: SessionKey, of member: MemberKey) throws {
    guard try end(where: "key = \(session) AND member = \(member)") > 0 else {
      throw Refusal(.missing, "session_not_found", "the member has no such session")
    }
  }

  /// Returns how many devices that signs out.
  package func revokeAll(of member: MemberKey, by actor: Actor) throws -> Int {
    let count: Int = try end(where: "member = \(member)")
    // A stolen session may have asked for a change of address.
    try scope.tokens.end(where: "member = \(member) AND session IS NOT NULL", as: "voided")
    try db.audit.record(
      "sessions.revoke", on: "member", by: actor, about: member, after: ["revoked": count])
    return count
  }

  /// Returns how many of them could still have been used.
  @discardableResult
  func end(where condition: SQL) throws -> Int {
    let count: Int = try db.count(
      "SELECT count(*) FROM pacer_sessions WHERE \(condition) AND \(usable)")
    try db.run("DELETE FROM pacer_sessions WHERE \(condition)")
    return count
  }

  /// With a `family`, it includes a refresh token.
  func grant(
    _ token: Secret, of key: SessionKey, to member: Member, mustChangePassword: Bool,
    family: Secret?
  ) throws -> SessionGrant {
    SessionGrant(
      token: token.revealed, member: member.id, session: key, expiresAt: now + rules.idleLimit,
      mustChangePassword: mustChangePassword,
      refresh: try family.map { try issueRefreshToken(for: key, family: $0) })
  }

  static func newToken() -> Secret { Secret("ps_" + Random.token()) }

  private var usable: SQL { "(expires_at > \(now) OR refresh_until > \(now))" }

  private func trim(_ table: SQL, of member: MemberKey, to count: Int, keeping order: SQL) throws {
    try db.run(
      """
      DELETE FROM \(table) WHERE key IN (
        SELECT key FROM \(table) WHERE member = \(member)
        ORDER BY \(order) LIMIT -1 OFFSET \(count))
      """)
  }
}

extension Scope {
  package var sessions: Sessions { Sessions(scope: self) }
}

extension Secret {
  /// What a long random token is stored and found by.
  var digest: [UInt8] { Digest.sha256(revealed.bytes) }
}
