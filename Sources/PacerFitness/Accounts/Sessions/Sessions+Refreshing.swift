import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Fitness {
  /// Trades a refresh token for a new pair. Reusing an old token signs its device out, which is
  /// committed before the refusal is thrown.
  package func refreshSession(_ token: Secret, from client: String?, in store: Store) throws
    -> SessionGrant
  {
    try write(to: store) { try $0.sessions.rotate(token, from: client) }.get()
  }
}

/// A refresh token is `FAMILY.SECRET`. The family stays the same through every rotation, so any
/// old token is recognised without keeping them all.
extension Sessions {
  static func newFamily() -> Secret { Secret("pr_" + Random.token()) }

  func issueRefreshToken(for key: SessionKey, family: Secret) throws -> RefreshGrant {
    let token = Secret("\(family.revealed).\(Random.token())")
    let end: Instant = now + rules.refreshLife
    try db.run(
      """
      UPDATE pacer_sessions
      SET family_digest = \(family.digest), refresh_digest = \(token.digest), refresh_until = \(end)
      WHERE key = \(key)
      """)
    return RefreshGrant(refreshToken: token.revealed, refreshUntil: end)
  }

  fileprivate func rotate(_ token: Secret, from client: String?) throws -> Result<
    SessionGrant, Refusal
  > {
    struct Found: Decodable {
      let key: SessionKey
      let member: MemberKey
      let refreshDigest: [UInt8]
      let refreshUntil: Instant
    }
    let family = Secret(String(token.revealed.prefix { $0 != "." }))
    let found: Found? = try db.record(
      """
      SELECT key, member, refresh_digest, refresh_until FROM pacer_sessions
      WHERE family_digest = \(family.digest)
      """)
    guard let found else { throw Refusal.unknownToken }
    let (key, owner): (SessionKey, MemberKey) = (found.key, found.member)
    guard found.refreshUntil > now else { throw Refusal.sessionExpired }
    try expire(key)
    guard Digest.areEqual(found.refreshDigest, token.digest) else {
      try end(where: "key = \(key)")
      try scope.record("session.refresh_reused", about: owner, ["session": key])
      return .failure(
        Refusal(
          .unauthenticated, "refresh_reused",
          "this refresh token was already used, so its device has been signed out"))
    }
    let member: Member = try scope.settled(owner)
    try scope.members.noteActivity(of: member, at: now)
    let fresh: Secret = Self.newToken()
    try db.run(
      """
      UPDATE pacer_sessions SET digest = \(fresh.digest), client = \(client),
        last_active_at = \(now), expires_at = \(now + rules.idleLimit), forget_at = NULL
      WHERE key = \(key)
      """)
    return .success(
      try grant(fresh, of: key, to: member, mustChangePassword: false, family: family))
  }
}
