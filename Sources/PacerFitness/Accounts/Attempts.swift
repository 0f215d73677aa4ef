import PacerEngine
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
struct Attempts: Feature {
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

  /// For good, and those past their window too, so that a clock set back revives none.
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

/// Deletes attempts that no longer count and are too old to be evidence.
struct AttemptCleanup: Rule {
  let job: JobName = "token-cleanup"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_attempts", column: "forget_at")
  let rank: Int? = nil
  let explanation: String =
    "The record of an attempt to sign in, or to get a link or code, is forgotten."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    try scope.db.run("DELETE FROM pacer_attempts WHERE rowid = \(deadline.item)")
  }
}
