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
    try Self.required(status(where: "id_digest = \(digest(of: id.rawValue))"))
  }

  func reference(of member: MemberKey) -> String {
    Array(scope.app.key.sign("deletion \(member)".bytes).prefix(16)).hex
  }

  func digest(of text: String) -> [UInt8] { scope.app.forgettingDigest(of: text) }

  private func status(where condition: SQL) throws -> JSON? {
    try db.record(
      """
      SELECT reference,
        CASE WHEN purge_at IS NOT NULL THEN 'pending' WHEN leftovers IS NOT NULL THEN 'purging'
          ELSE 'purged' END AS state,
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

extension Fitness {
  /// Recognises a purged member's id or address, but only with the key file.
  func forgettingDigest(of text: String) -> [UInt8] { key.sign("forgotten \(text)".bytes) }
}
