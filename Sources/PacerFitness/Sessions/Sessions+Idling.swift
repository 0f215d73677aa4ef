import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Fitness {
  /// Finds a live session, and counts the request as activity.
  func resumeSession(_ token: Secret, in store: Store) throws -> MemberSession {
    let (session, gain): (MemberSession, Span) = try read(from: store) {
      try $0.sessions.find(where: "digest = \(token.digest)")
    }
    // A burst of requests then costs one write, not one each.
    guard gain >= .seconds(1) else { return session }
    do {
      try write(to: store) { try $0.sessions.extend(session) }
    } catch {
      // A store that cannot be written can still answer reads, and a write will fail by itself.
      Log.warn("cannot extend a session", ["error": "\(error)"])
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
      SELECT key, member, signed_in_at, must_change_password, expires_at,
        method IS \(SignInMethod.password)
      FROM pacer_sessions WHERE \(condition)
      """
    ) { row in
      let session: MemberSession = MemberSession(
        key: try row[0], member: try row[1], signedInAt: try row[2], mustChangePassword: try row[3],
        isByPassword: try row[5])
      return (session, try row[4])
    }
    guard let (session, end) = found else { throw Refusal.unknownToken }
    guard let end, end > now else { throw Refusal.sessionExpired }
    return (session, (now + rules.idleLimit) - end)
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
  func expire(_ key: Key<MemberSession>) throws {
    let due: (MemberKey, Instant)? = try db.first(
      "SELECT member, expires_at FROM pacer_sessions WHERE key = \(key) AND expires_at <= \(now)")
    guard let (member, end) = due else { return }
    try db.run(
      """
      UPDATE pacer_sessions
      SET expires_at = NULL, forget_at = max(\(end + rules.refreshLife), coalesce(refresh_until, 0))
      WHERE key = \(key)
      """)
    try db.events.record(
      "session.expired", member: member, dueAt: end, ["session": key.rawValue.json])
  }
}

/// Unranked, since nothing else follows from it and a member's every request would pay for a rank.
struct SessionExpiry: Rule {
  let job: JobName = "session-expiry"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_sessions", column: "expires_at")
  let rank: Int? = nil
  let explanation: String = "A session ends, unless it is used before then."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    try scope.sessions.expire(Key(rawValue: deadline.item))
  }
}

/// Deletes sessions that expired too long ago to be refreshed.
struct SessionCleanup: Rule {
  let job: JobName = "session-expiry"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_sessions", column: "forget_at")
  let rank: Int? = nil
  let explanation: String = "A session that has ended is forgotten, and can no longer be refreshed."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    try scope.db.run("DELETE FROM pacer_sessions WHERE key = \(deadline.item)")
  }
}

extension Refusal {
  static let unknownToken: Refusal = Refusal(
    .unauthenticated, "token_unknown", "this token is not valid")
  static let sessionExpired: Refusal = Refusal(
    .unauthenticated, "session_expired", "this session has expired")
}
