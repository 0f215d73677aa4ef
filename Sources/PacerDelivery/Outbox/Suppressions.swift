import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package struct Suppression: Record {
  package let channel: String
  package let address: String
  package let at: Instant
  package let reason: String
  package let member: String?
}

/// A suppression, with the subject whose message led to it.
package struct OwnedSuppression {
  fileprivate let entry: Suppression
  fileprivate let subject: SubjectKey?

  package static func all(in db: Transaction) throws -> [OwnedSuppression] {
    try db.all(
      "SELECT channel, address, at, reason, NULL AS member, member AS owner FROM pacer_suppressions"
    ) {
      OwnedSuppression(entry: try $0.decode(), subject: try $0["owner"])
    }
  }
}

/// Addresses to which nothing more is sent. Mailing a dead address harms the sender's standing
/// with every other recipient's provider.
package struct Suppressions {
  fileprivate let db: Transaction

  package func reason(for address: String, on channel: Channel) throws -> String? {
    try db.value(
      "SELECT reason FROM pacer_suppressions WHERE channel = \(channel) AND address = \(address)")
  }

  package func add(_ address: String, on channel: Channel, subject: SubjectKey?, reason: String)
    throws
  {
    try db.run(
      """
      REPLACE INTO pacer_suppressions (channel, address, member, at, reason)
      VALUES (\(channel), \(address), \(subject), \(db.now), \(reason))
      """)
  }

  /// Returns whether it was there.
  package func remove(_ address: String, on channel: Channel) throws -> Bool {
    try db.run("DELETE FROM pacer_suppressions WHERE channel = \(channel) AND address = \(address)")
      > 0
  }

  /// Adds one from another state of the store. Returns whether it is new here.
  package func carry(_ owned: OwnedSuppression) throws -> Bool {
    let suppression: Suppression = owned.entry
    return try db.run(
      """
      INSERT OR IGNORE INTO pacer_suppressions (channel, address, member, at, reason)
      VALUES (\(suppression.channel), \(suppression.address),
        (SELECT key FROM pacer_subjects WHERE key = \(owned.subject)), \(suppression.at),
        \(suppression.reason))
      """) > 0
  }

  /// Newest first, after the first `skipping`. With an `address`, only its own.
  package func list(
    subject: SubjectKey? = nil, address: String? = nil, skipping: Int = 0, limit: Int
  ) throws -> [Suppression] {
    try db.records(
      """
      SELECT channel, address, at, reason,
        (SELECT id FROM pacer_subjects WHERE key = pacer_suppressions.member) AS member
      FROM pacer_suppressions WHERE \("member", ifGiven: subject) AND \("address", ifGiven: address)
      ORDER BY at DESC, address LIMIT \(limit) OFFSET \(skipping)
      """)
  }
}

extension Transaction {
  package var suppressions: Suppressions { Suppressions(db: self) }
}
