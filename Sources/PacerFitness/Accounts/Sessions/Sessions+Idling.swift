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
