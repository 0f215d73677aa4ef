import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Whom an attempt counts against. An address that belongs to nobody meets the same limits as a
/// member, so that the limits do not reveal who is one.
package struct Claimant: Sendable, Equatable {
  let subject: String
  package let member: MemberKey?

  package init(_ member: MemberKey) {
    subject = member.description
    self.member = member
  }

  /// Only a keyed digest is kept: the address may be a stranger's, or a mistyped password.
  init(stranger address: String, key: SealingKey) {
    subject = key.pseudonym(of: "claimant \(address)").hex
    member = nil
  }
}

/// Counts what may happen only so often.
struct Attempts: Operations {
  enum Kind: String, Storable {
    case wrongPassword = "wrong_password"
    case resetRequest = "reset_request"
    case wrongCode = "wrong_code"
    case codeRequest = "code_request"
    case unansweredCode = "unanswered_code"
    case signUp = "sign_up"
    case verifyResend = "verify_resend"
    case addressChange = "address_change"
  }

  let scope: Scope

  func count(_ kind: Kind, of claimant: Claimant) throws -> Int {
    try db.count("SELECT count(*) FROM pacer_attempts WHERE \(counting(kind, of: claimant))")
  }

  /// The row outlives its window, so no limit depends on when it is deleted.
  func add(_ kind: Kind, of claimant: Claimant, from client: String?, countingFor window: Span)
    throws
  {
    try db.run(
      """
      INSERT INTO pacer_attempts (subject, kind, member, client, at, counts_until, forget_at)
      VALUES (\(claimant.subject), \(kind), \(claimant.member), \(client), \(now),
        \(now + window), \(now + max(window, settings.accounts.keepAttemptsFor)))
      """)
  }

  /// Stops the attempts from counting. Those past their window are cleared too, so that they do not
  /// count again if the clock is set back.
  func clear(_ kind: Kind, of claimant: Claimant) throws {
    try db.run(
      """
      UPDATE pacer_attempts SET counts_until = 0
      WHERE subject = \(claimant.subject) AND kind = \(kind) AND counts_until > 0
      """)
  }

  func counting(_ kind: Kind, of claimant: Claimant) -> SQL {
    "subject = \(claimant.subject) AND kind = \(kind) AND counts_until > \(now)"
  }
}

extension Scope {
  var attempts: Attempts { Attempts(scope: self) }
}

extension Rule<Scope> {
  /// Deletes attempts that no longer count and are too old to be evidence.
  static let attemptCleanup: Rule = .init(
    job: "token-cleanup", table: "pacer_attempts", column: "forget_at", rank: nil,
    "The record of an attempt to sign in, or to get a link or code, is forgotten."
  ) { deadline, scope in
    try scope.db.run("DELETE FROM pacer_attempts WHERE rowid = \(deadline.item)")
  }
}

extension Attempts {
  /// Counts one more, or refuses and says when there is room again.
  func admit(
    _ kind: Kind, of claimant: Claimant, from client: String?, atMost most: Int, per window: Span
  ) throws {
    let room: Instant? = try db.value(
      """
      SELECT counts_until FROM pacer_attempts WHERE \(counting(kind, of: claimant))
      ORDER BY counts_until DESC LIMIT 1 OFFSET \(most - 1)
      """)
    if let room {
      let minutes: Int = (room - now).minutesRoundedUp
      throw Refusal(
        .limited, "too_many_requests",
        "too many such requests; try again in \(minutes.counting("minute"))",
        details: ["minutes_left": minutes], retryAt: room)
    }
    try add(kind, of: claimant, from: client, countingFor: window)
  }

  /// The same, counted against the address that the request came from.
  func admit(_ kind: Kind, from client: String?, atMost most: Int, per window: Span) throws {
    let address: [UInt8] = client.flatMap(Reach.address) ?? []
    // IPv6 clients are counted by /64, since one subscriber has all of it. An address that starts
    // with zeros may be a mapped IPv4 one, so it is counted whole.
    let network: [UInt8] = address.starts(with: [0, 0]) ? address : Array(address.prefix(8))
    let claimant = Claimant(stranger: "client \(network.hex)", key: scope.app.key)
    try admit(kind, of: claimant, from: client, atMost: most, per: window)
  }
}
