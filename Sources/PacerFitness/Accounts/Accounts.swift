import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

struct AccountReport: Record {
  let hasPassword: Bool
  let lastSignInAt: Instant?
  let failures: Int
  let lockedUntil: Instant?
  let verified: Bool
  let pendingEmail: String?
  let pendingPhone: String?
  let links: [LiveLink]
}

package struct Accounts: Operations {
  package let scope: Scope

  /// Whoever an address stands for, member or not. A deleted member is a stranger.
  package func claimant(_ email: EmailAddress) throws -> Claimant {
    guard let member = try scope.members.find(email), member.status != .deleted else {
      return stranger(email)
    }
    return Claimant(member.key)
  }

  func stranger(_ email: EmailAddress) -> Claimant {
    Claimant(stranger: (email.dotted ?? email).description, key: scope.app.key)
  }

  /// Notes a successful sign-in, which clears the count of failures.
  @discardableResult
  package func recordSuccess(of key: MemberKey, by method: SignInMethod = .password) throws
    -> Member
  {
    let member: Member = try scope.settled(key)
    guard member.status != .deleted else { throw Refusal.memberDeleted }
    try member.requireInGoodStanding()
    try scope.attempts.clear(method.failure, of: Claimant(key))
    try db.run(
      """
      INSERT INTO pacer_accounts (member, first_sign_in_at, last_sign_in_at)
      VALUES (\(key), \(now), \(now))
      ON CONFLICT DO UPDATE
      SET first_sign_in_at = coalesce(first_sign_in_at, \(now)), last_sign_in_at = \(now),
        is_admitted = is_unverified AND (is_admitted OR \(method == .password))
      """)
    try scope.members.noteActivity(of: member, at: now)
    return try scope.members.get(key)
  }

  func report(on member: SettledMember) throws -> AccountReport {
    let claimant = Claimant(member.key)
    let lastSignIn: Instant? = try db.value(
      "SELECT last_sign_in_at FROM pacer_accounts WHERE member = \(member.key)")
    return AccountReport(
      hasPassword: try hasPassword(member.key), lastSignInAt: lastSignIn,
      failures: try scope.attempts.count(.wrongPassword, of: claimant),
      lockedUntil: try lock(on: claimant)?.endsAt, verified: try isVerified(member),
      pendingEmail: try scope.addressChanges.pending(.email, of: member),
      pendingPhone: try scope.addressChanges.pending(.phone, of: member),
      links: try scope.tokens.report(on: member))
  }
}

extension Scope {
  package var accounts: Accounts { Accounts(scope: self) }
}
