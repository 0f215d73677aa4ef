import PacerEngine
import PacerStore
import PacerSystem

/// A deletion can be followed to its end, though nothing is left to say whose it was.
extension Privacy {
  package func status(of member: MemberKey) throws -> JSON? {
    try status(where: "member = \(member)")
  }

  package func status(reference: String) throws -> JSON {
    try Self.required(status(where: "reference = \(reference)"))
  }

  /// The latest, since an id can be used again after a purge.
  package func status(id: MemberID) throws -> JSON {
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

  /// The key may have been missing, or another, when the deletion was asked for.
  func remember(_ id: MemberID, of member: MemberKey) throws {
    guard scope.app.key.fault == nil else { return }
    let digest: [UInt8] = scope.app.key.sign(Self.forgotten(id))
    try db.run("UPDATE pacer_deletions SET id_digest = \(digest) WHERE member = \(member)")
  }

  /// Signed, it recognises a purged member's id, but only with the key file.
  static func forgotten(_ id: MemberID) -> [UInt8] { "forgotten \(id.rawValue)".bytes }

  private func status(where condition: SQL) throws -> JSON? {
    try db.record(
      """
      SELECT reference,
        CASE WHEN undone_at IS NOT NULL THEN 'undone' WHEN leftovers IS NOT NULL THEN 'purging'
          WHEN purge_at IS NOT NULL THEN 'pending' ELSE 'purged' END AS state,
        requested_at, purge_at, purged_at
      FROM pacer_deletions WHERE \(condition) ORDER BY member DESC
      """)
  }

  private static func required(_ status: JSON?) throws -> JSON {
    guard let status else {
      throw Refusal(.missing, "deletion_not_found", "no such deletion has been asked for")
    }
    return status
  }
}
