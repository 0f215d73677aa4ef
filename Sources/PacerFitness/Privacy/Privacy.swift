import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// A member's wish to be forgotten. It holds nothing personal.
package struct Deletion: Sendable, Equatable {
  package let member: MemberKey
  package let requestedAt: Instant
  /// Nil once there is nothing left to purge.
  package fileprivate(set) var purgeAt: Instant?
  package let reference: String?
  fileprivate let idDigest: [UInt8]?
  fileprivate var undoneAt: Instant?
  fileprivate var purgedAt: Instant?
  /// From the purge's first batch until its files are cleared.
  fileprivate var isUnderWay: Bool = false

  fileprivate var isFinal: Bool { undoneAt == nil && (purgeAt == nil || isUnderWay) }

  package static func all(in db: Transaction) throws -> [Deletion] {
    try matching("1", in: db)
  }

  fileprivate static func matching(_ condition: SQL, in db: Transaction) throws -> [Deletion] {
    // A store that a restore replaces may be of format 1, which could undo nothing.
    let undoneAt: SQL = try db.get(.format) == 1 ? "NULL" : "undone_at"
    return try db.all(
      "SELECT *, \(undoneAt) AS undone FROM pacer_deletions WHERE \(condition)"
    ) { row in
      Deletion(
        member: try row["member"], requestedAt: try row["requested_at"],
        purgeAt: try row["purge_at"], reference: try row["reference"],
        idDigest: try row["id_digest"], undoneAt: try row["undone"], purgedAt: try row["purged_at"],
        isUnderWay: try row["leftovers"] as String? != nil)
    }
  }
}

package struct Privacy: Operations {
  package let scope: Scope

  /// Ends the member's access and messages at once. Asking again changes nothing.
  @discardableResult
  package func requestDeletion(_ member: MemberKey, by actor: Actor) throws -> Deletion {
    let earlier: Deletion? = try latestDeletion(of: member)
    if let earlier, earlier.undoneAt == nil { return earlier }
    let id: MemberID = try scope.settled(member).id
    let deletion = Deletion(
      member: member, requestedAt: now, purgeAt: now + settings.privacy.purgeAfter,
      reference: earlier?.reference ?? Random.bytes(16).hex,
      idDigest: scope.app.key.sign(Self.forgotten(id)))
    try enforce(deletion, by: actor)
    return deletion
  }

  /// On the word of an inbox row, which may be a repeat from after the purge.
  func delete(_ id: MemberID) throws {
    if try scope.members.find(id) == nil, try purgedKey(of: id) != nil { return }
    let member: Member = try scope.members.get(scope.members.key(of: id))
    try Authority.service.require(.delete, on: member.key, in: scope)
    // It counts from now, so that an outage does not cut the grace period short.
    try scope.app.scope(db, asOf: db.now).privacy.requestDeletion(member.key, by: "app")
  }

  /// Takes a deletion back, until its purge begins. Sessions and cancelled calls do not return.
  package func undoDeletion(of key: MemberKey, by actor: Actor, needsAddress: Bool = true) throws {
    // The deletion may still be in the inbox.
    if try scope.members.exists(key) { _ = try scope.settled(key) }
    let changed: Int = try db.run(
      """
      UPDATE pacer_deletions SET purge_at = NULL, undone_at = \(now)
      WHERE member = \(key) AND purge_at IS NOT NULL AND leftovers IS NULL
      """)
    guard changed == 1 else {
      throw Refusal(.conflict, "wrong_state", "the member is not deleted, or the purge has begun")
    }
    guard try scope.members.exists(key) else { return }
    guard try scope.members.get(key).firstAddress != nil || !needsAddress else {
      throw Refusal(.conflict, "wrong_state", "the member's only address went to someone else")
    }
    try scope.members.markUndeleted(key)
    try scope.record("account.undeleted", about: key)
    try db.audit.record("member.undelete", on: "member", by: actor, about: key)
  }

  /// Brings a restored store up to date with later deletions, each with its first deadline and its
  /// reference, and with those undone since. Returns how many members that deletes.
  package func reapply(_ deletions: [Deletion], by actor: Actor) throws -> Int {
    try deletions.count { try reapply($0, by: actor) }
  }

  /// Returns whether this deletes the member. The deletion is recorded even if they joined after
  /// this backup was made, because a newer backup that has them may be restored next.
  private func reapply(_ deletion: Deletion, by actor: Actor) throws -> Bool {
    let own: Deletion? = try latestDeletion(of: deletion.member)
    let isOutdated: Bool = own.map { $0.undoneAt ?? $0.requestedAt > deletion.requestedAt } ?? false
    if own?.isFinal == true || isOutdated { return false }
    var later: Deletion = deletion
    let isInForce: Bool = own != nil && own?.undoneAt == nil
    if later.undoneAt != nil {
      if isInForce { try undoDeletion(of: later.member, by: actor, needsAddress: false) }
    } else if try scope.members.exists(later.member) {
      // A purge that has begun is not to be undone by way of a restore.
      later.isUnderWay = later.isFinal
      (later.purgeAt, later.purgedAt) = (later.purgeAt ?? min(later.purgedAt ?? now, now), nil)
      guard isInForce else {
        try enforce(later, by: actor)
        return true
      }
    }
    try record(later)
    return false
  }

  /// The member's latest deletion, even if it was undone.
  private func latestDeletion(of member: MemberKey) throws -> Deletion? {
    try Deletion.matching("member = \(member)", in: db).first
  }

  private func enforce(_ deletion: Deletion, by actor: Actor) throws {
    let member: MemberKey = deletion.member
    let details: JSON = ["purge_at": deletion.purgeAt, "reference": deletion.reference]
    try record(deletion)
    try scope.members.markDeleted(member)
    try scope.outbox.dropWaiting(for: member, because: NoticeCheck.deletedReason, in: db)
    try scope.at(deletion.requestedAt).record("account.deleted", about: member, details)
    try db.audit.record("member.delete", on: "member", by: actor, about: member, after: details)
  }

  private func record(_ deletion: Deletion) throws {
    try db.run(
      """
      REPLACE INTO pacer_deletions
        (member, requested_at, purge_at, reference, id_digest, undone_at, purged_at, leftovers)
      VALUES (\(deletion.member), \(deletion.requestedAt), \(deletion.purgeAt),
        \(deletion.reference), \(deletion.idDigest), \(deletion.undoneAt), \(deletion.purgedAt),
        iif(\(deletion.isUnderWay), '[]', NULL))
      """)
  }

}

extension Scope {
  package var privacy: Privacy { Privacy(scope: self) }
}
