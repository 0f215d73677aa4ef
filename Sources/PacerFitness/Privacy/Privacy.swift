import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// A member's wish to be forgotten. It holds nothing personal.
package struct Deletion: Sendable, Equatable {
  package let member: MemberKey
  package let requestedAt: Instant
  /// Nil once there is nothing left to purge.
  package let purgeAt: Instant?
  fileprivate let idDigest: [UInt8]?

  package static func all(in db: Transaction) throws -> [Deletion] {
    try matching("1", in: db)
  }

  fileprivate static func matching(_ condition: SQL, in db: Transaction) throws -> [Deletion] {
    try db.all(
      "SELECT member, requested_at, purge_at, id_digest FROM pacer_deletions WHERE \(condition)"
    ) {
      Deletion(member: try $0[0], requestedAt: try $0[1], purgeAt: try $0[2], idDigest: try $0[3])
    }
  }
}

package struct Privacy: Feature {
  let scope: Scope

  /// Ends the member's access and messages at once. Asking again changes nothing.
  @discardableResult
  package func requestDeletion(_ member: MemberKey, by actor: Actor) throws -> Deletion {
    if let earlier = try deletion(of: member) { return earlier }
    let id: MemberID = try scope.settled(member).id
    let deletion: Deletion = Deletion(
      member: member, requestedAt: now, purgeAt: now + settings.privacy.purgeAfter,
      idDigest: digest(of: id.rawValue))
    try enforce(deletion, by: actor)
    return deletion
  }

  package func deletion(of member: MemberKey) throws -> Deletion? {
    try Deletion.matching("member = \(member)", in: db).first
  }

  /// Brings a restored store up to date with later deletions, each with its first deadline.
  /// Returns how many members that deletes.
  package func reapply(_ deletions: [Deletion], by actor: Actor) throws -> Int {
    var count: Int = 0
    for old in deletions where try deletion(of: old.member) == nil {
      guard try db.exists("SELECT 1 FROM pacer_members WHERE key = \(old.member)") else {
        // They joined after this backup, but a newer one may be restored next.
        try record(
          Deletion(
            member: old.member, requestedAt: old.requestedAt, purgeAt: nil, idDigest: old.idDigest))
        continue
      }
      try enforce(
        Deletion(
          member: old.member, requestedAt: old.requestedAt, purgeAt: old.purgeAt ?? now,
          idDigest: old.idDigest),
        by: actor)
      count += 1
    }
    return count
  }

  private func enforce(_ deletion: Deletion, by actor: Actor) throws {
    let member: MemberKey = deletion.member
    let details: JSON = ["purge_at": deletion.purgeAt, "reference": reference(of: member)]
    try record(deletion)
    try db.run("UPDATE pacer_members SET status = \(Member.Status.deleted) WHERE key = \(member)")
    try scope.accounts.voidCredentials(of: member)
    try scope.bookings.cancelAll(involving: member)
    try Outbox(key: scope.app.key).dropWaiting(for: member, because: Self.dropReason, in: db)
    try db.events.record("account.deleted", member: member, dueAt: deletion.requestedAt, details)
    try db.audit.record("member.delete", on: "member", by: actor, member: member, after: details)
  }

  private func record(_ deletion: Deletion) throws {
    try db.run(
      """
      INSERT INTO pacer_deletions (member, requested_at, purge_at, reference, id_digest)
      VALUES (\(deletion.member), \(deletion.requestedAt), \(deletion.purgeAt),
        \(reference(of: deletion.member)), \(deletion.idDigest))
      """)
  }

  static let dropReason: String = "the member was deleted"
}

extension Scope {
  package var privacy: Privacy { Privacy(scope: self) }
}
