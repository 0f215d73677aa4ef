import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Fitness {
  /// Trades a refresh token for a new pair. An old one revokes its device, and that commits.
  package func refreshSession(_ token: Secret, from client: String?, in store: Store) throws -> JSON
  {
    try write(to: store) { try $0.sessions.rotate(token, from: client) }.get()
  }
}

/// A refresh token is `FAMILY.SECRET`. The family stays the same through every rotation, so any
/// old token is recognised without keeping them all.
extension Sessions {
  static func newFamily() -> Secret { Secret("pr_" + Random.token()) }

  func issueRefreshToken(for key: Key<MemberSession>, family: Secret) throws -> JSON {
    let token: Secret = Secret("\(family.revealed).\(Random.token())")
    let end: Instant = now + rules.refreshLife
    try db.run(
      """
      UPDATE pacer_sessions
      SET family_digest = \(family.digest), refresh_digest = \(token.digest), refresh_until = \(end)
      WHERE key = \(key)
      """)
    return ["refresh_token": token.revealed, "refresh_until": end]
  }

  fileprivate func rotate(_ token: Secret, from client: String?) throws -> Result<JSON, Refusal> {
    let family: Secret = Secret(String(token.revealed.prefix { $0 != "." }))
    let found: (Key<MemberSession>, MemberKey, [UInt8], Instant)? = try db.first(
      """
      SELECT key, member, refresh_digest, refresh_until FROM pacer_sessions
      WHERE family_digest = \(family.digest)
      """)
    guard let (key, owner, newest, end) = found else { throw Refusal.unknownToken }
    guard end > now else { throw Refusal.sessionExpired }
    try expire(key)
    guard Digest.areEqual(newest, token.digest) else {
      try self.end(where: "key = \(key)")
      try db.events.record("session.refresh_reused", member: owner, ["session": key.rawValue.json])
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
    let grant: JSON = grant(fresh, of: key, to: member, mustChangePassword: false)
    return .success(grant.merging(try issueRefreshToken(for: key, family: family)))
  }
}
