import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package enum SignInMethod: String, Choice, Storable {
  case password, code

  package static let noun: String = "sign-in method"

  var failure: Attempts.Kind {
    switch self {
    case .password: .wrongPassword
    case .code: .wrongCode
    }
  }
}

/// A lock that is in force.
package struct Lockout: Sendable, Equatable {
  package let endsAt: Instant
  /// Rounded up, so it is never 0.
  package let minutesLeft: Int
  var method: SignInMethod = .password

  var details: JSON { ["locked_until": endsAt, "minutes_left": minutesLeft] }

  package var refusal: Refusal {
    Refusal(
      .limited, "account_locked",
      "too many failed sign-ins; try again in \(minutesLeft.counting("minute"))"
        + (method == .password ? ", or reset the password" : ""),
      details: details.merging(["method": method]), retryAt: endsAt)
  }
}

extension Accounts {
  /// Goes by the clock, so a lock ends on time whether or not its job has run.
  package func lock(on claimant: Claimant, for method: SignInMethod = .password) throws -> Lockout?
  {
    let end: Instant? = try db.value(
      """
      SELECT locked_until FROM pacer_lockouts
      WHERE subject = \(claimant.subject) AND method = \(method) AND locked_until > \(now)
      """)
    return end.map { Lockout(endsAt: $0, minutesLeft: ($0 - now).minutesRoundedUp, method: method) }
  }

  /// Counts a failed sign-in, unless a lock is already in force. Returns the lock that now holds.
  @discardableResult
  package func recordFailure(
    of claimant: Claimant, by method: SignInMethod = .password, from client: String? = nil
  ) throws -> Lockout? {
    let member: Member? = try claimant.member.map(scope.settled)
    if let lock = try lock(on: claimant, for: method) { return lock }
    let rules: AccountSettings = settings.accounts
    try scope.attempts.add(
      method.failure, of: claimant, from: client, countingFor: rules.failureWindow)
    try SecurityScan.book(in: db)
    let failures: Int = try scope.attempts.count(method.failure, of: claimant)
    guard failures >= rules.lockAfter else { return nil }
    let end: Instant = now + (method == .code ? rules.codes.cooldown : rules.lockFor)
    // Nothing counts during a lock, so clearing now leaves a clean slate at its end.
    try scope.attempts.clear(method.failure, of: claimant)
    try db.run(
      """
      REPLACE INTO pacer_lockouts (subject, method, member, locked_at, locked_until)
      VALUES (\(claimant.subject), \(method), \(claimant.member), \(now), \(end))
      """)
    if let member {
      let values: JSON = ["method": method, "failures": failures, "locked_until": end]
      try scope.record("account.locked", about: member.key, values)
      try scope.notify(member, of: .accountLocked, values)
    }
    return try lock(on: claimant, for: method)
  }

  /// An admin's unlock, which also clears the count. Returns whether there was a lock.
  @discardableResult
  package func unlock(_ key: MemberKey, by actor: Actor) throws -> Bool {
    let member: Member = try scope.settled(key)
    let wasLocked: Bool = try release(member, because: .admin)
    try db.audit.record(
      "account.unlock", on: member.id.rawValue, by: actor, about: key,
      before: ["locked": wasLocked], after: ["locked": false])
    return wasLocked
  }

  func summary(of member: Member, in words: EventWords) throws -> [String] {
    try SignInMethod.allCases.compactMap { method in
      try lock(on: Claimant(member.key), for: method).map {
        "Is locked out of signing in by \(method.rawValue) until \(words.bothTimes($0.endsAt))."
      }
    }
  }

  enum UnlockReason: String {
    case expired, admin, reset
  }

  @discardableResult
  func release(_ member: Member, because reason: UnlockReason) throws -> Bool {
    for method in SignInMethod.allCases {
      try scope.attempts.clear(method.failure, of: Claimant(member.key))
    }
    return try endLocks(where: "member = \(member.key)", because: reason) > 0
  }

  @discardableResult
  fileprivate func endLocks(where condition: SQL, because reason: UnlockReason)
    throws -> Int
  {
    let ended: [(MemberKey?, SignInMethod)] = try db.all(
      "DELETE FROM pacer_lockouts WHERE \(condition) RETURNING member, method")
    for (member, method) in ended where member != nil {
      try scope.record(
        "account.unlocked", about: member,
        ["method": method, "reason": reason.rawValue])
    }
    return ended.count
  }
}

extension Rule<Scope> {
  static let lockoutExpiry: Rule = .init(
    job: "lockout-expiry", table: "pacer_lockouts", column: "locked_until", rank: .rest,
    "The lock that failed sign-ins caused ends, and their count starts again."
  ) { deadline, scope in
    try scope.accounts.endLocks(
      where: "rowid = \(deadline.item)", because: .expired)
  }
}

extension Notice<JSON> {
  static let accountLocked: Notice = .init(
    MessageKind("account-locked", isSecurity: true, maximumAttempts: 2))
}
