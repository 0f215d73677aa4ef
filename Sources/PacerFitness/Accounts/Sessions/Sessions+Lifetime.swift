import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Fitness {
  /// Finds a live session, and counts the request as activity.
  func resumeSession(_ token: Secret, in store: Store) throws -> MemberSession {
    let (session, gain): (MemberSession, Span) = try read(from: store) {
      try $0.sessions.find(where: "digest = \(token.digest)")
    }
    // Skip an extension of under a second, so that a burst of requests does not write for each.
    guard gain >= .seconds(1) else { return session }
    do {
      try write(to: store) { try $0.sessions.extend(session) }
    } catch {
      // A store that cannot be written can still answer reads, and a write will fail by itself.
      store.log.warn("cannot extend a session", ["error": "\(error)"])
    }
    return session
  }
}

extension Sessions {
  /// Goes by the clock, so a session ends on time whether or not its job has run. `gain` is how
  /// much later it would end if it were extended now.
  @discardableResult
  func find(where condition: SQL) throws -> (session: MemberSession, gain: Span) {
    let found: (MemberSession, Instant?)? = try db.first(
      """
      SELECT key, member, signed_in_at, must_change_password, method, expires_at
      FROM pacer_sessions WHERE \(condition)
      """
    ) { (try MemberSession(row: $0), try $0["expires_at"]) }
    guard let (session, end) = found else { throw Refusal.unknownToken }
    guard let end, end > now else { throw Refusal.sessionExpired }
    return (session, (now + rules.idleLimit) - end)
  }

  /// Checks again, inside the transaction that acts, that the session is live. It may have ended
  /// since the request was authenticated.
  func confirm(_ session: MemberSession) throws { try find(where: "key = \(session.key)") }

  /// For changes that someone who picks up an unlocked phone must not make.
  func requireRecentSignIn(_ session: MemberSession) throws {
    guard now - session.signedInAt > rules.recentSignIn else { return }
    throw Refusal(.forbidden, "recent_sign_in_required", "sign in again to do this")
  }

  fileprivate func extend(_ session: MemberSession) throws {
    let end: Instant = now + rules.idleLimit
    try db.run(
      """
      UPDATE pacer_sessions SET last_active_at = \(now), expires_at = \(end)
      WHERE key = \(session.key) AND expires_at < \(end)
      """)
  }

  /// Does nothing unless the session's time has come.
  func expire(_ key: SessionKey) throws {
    let due: (MemberKey, Instant)? = try db.first(
      "SELECT member, expires_at FROM pacer_sessions WHERE key = \(key) AND expires_at <= \(now)")
    guard let (member, end) = due else { return }
    try db.run(
      """
      UPDATE pacer_sessions
      SET expires_at = NULL, forget_at = max(\(end + rules.refreshLife), coalesce(refresh_until, 0))
      WHERE key = \(key)
      """)
    try scope.at(end).record("session.expired", about: member, ["session": key])
  }
}

extension Rule<Scope> {
  /// It has no rank, so settling a member skips it. No other rule depends on it, and a rank would
  /// add a look-up to each of the member's requests.
  static let sessionExpiry: Rule = .init(
    job: "session-expiry", table: "pacer_sessions", column: "expires_at", rank: nil,
    "A session ends, unless it is used before then."
  ) { deadline, scope in
    try scope.sessions.expire(Key(rawValue: deadline.item))
  }

  /// Deletes sessions that expired too long ago to be refreshed.
  static let sessionCleanup: Rule = .init(
    job: "session-expiry", table: "pacer_sessions", column: "forget_at", rank: nil,
    "A session that has ended is forgotten, and can no longer be refreshed."
  ) { deadline, scope in
    try scope.db.run("DELETE FROM pacer_sessions WHERE key = \(deadline.item)")
  }
}

extension Refusal {
  static let unknownToken: Refusal = .init(
    .unauthenticated, "token_unknown", "this token is not valid")
  static let sessionExpired: Refusal = .init(
    .unauthenticated, "session_expired", "this session has expired")
}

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
