import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct DeletionStatus: Record {
  enum State: String, Choice, Storable {
    case pending, purging, purged, undone

    static let noun: String = "state"
  }

  let reference: String?
  let state: State
  let requestedAt: Instant
  let purgeAt: Instant?
  let purgedAt: Instant?
}

/// A deletion can be followed to its end, though nothing is left to say whose it was.
extension Privacy {
  package func status(of member: MemberKey) throws -> DeletionStatus {
    try Self.required(status(where: "member = \(member)"))
  }

  package func status(reference: String) throws -> DeletionStatus {
    try Self.required(status(where: "reference = \(reference)"))
  }

  /// The latest, since an id can be used again after a purge.
  package func status(id: MemberID) throws -> DeletionStatus {
    let digests: [[UInt8]] = scope.app.key.signatures(of: Self.forgotten(id))
    let present: SQL = "member = (SELECT key FROM pacer_members WHERE id = \(id))"
    return try Self.required(status(where: "\(present) OR id_digest IN \(list: digests)"))
  }

  /// The member of a deletion that can still be undone.
  package func member(reference: String) throws -> MemberKey {
    _ = try status(reference: reference)
    let member: MemberKey? = try db.value(
      "SELECT member FROM pacer_deletions WHERE reference = \(reference) AND purge_at IS NOT NULL")
    guard let member else {
      throw Refusal(
        .conflict, "wrong_state", "the deletion is already undone, or its purge has begun")
    }
    return member
  }

  /// Signs the member's id again at the purge, because the store's key may have been missing or
  /// different when the deletion was requested.
  func remember(_ id: MemberID, of member: MemberKey) throws {
    guard scope.app.key.fault == nil else { return }
    let digest: [UInt8] = scope.app.key.sign(Self.forgotten(id))
    try db.run("UPDATE pacer_deletions SET id_digest = \(digest) WHERE member = \(member)")
  }

  /// The key that the last purged member with this id had.
  func purgedKey(of id: MemberID) throws -> MemberKey? {
    // Spares a signature for each stranger's id in a store that has purged nobody.
    guard try db.exists("SELECT 1 FROM pacer_deletions WHERE id_digest > x''") else { return nil }
    return try db.value(
      """
      SELECT max(+member) FROM pacer_deletions WHERE purged_at IS NOT NULL
        AND id_digest IN \(list: scope.app.key.signatures(of: Self.forgotten(id)))
      """)
  }

  /// The text that is signed to make `id_digest`. With the key file, that digest lets a deletion be
  /// found by id after the purge, though the id itself is not stored.
  static func forgotten(_ id: MemberID) -> [UInt8] { "forgotten \(id.rawValue)".bytes }

  func status(where condition: SQL) throws -> DeletionStatus? {
    try db.record(
      """
      SELECT reference,
        CASE WHEN undone_at IS NOT NULL THEN 'undone' WHEN leftovers IS NOT NULL THEN 'purging'
          WHEN purge_at IS NOT NULL THEN 'pending' ELSE 'purged' END AS state,
        requested_at, purge_at, purged_at
      FROM pacer_deletions WHERE \(condition) ORDER BY member DESC
      """)
  }

  private static func required(_ status: DeletionStatus?) throws -> DeletionStatus {
    guard let status else {
      throw Refusal(.missing, "deletion_not_found", "no such deletion has been asked for")
    }
    return status
  }
}
