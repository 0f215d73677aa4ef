import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package struct Suppression {
  let channel: String
  let address: String
  let member: MemberKey?
  let at: Instant
  let reason: String

  package static func all(in db: Transaction) throws -> [Suppression] {
    try db.all("SELECT * FROM pacer_suppressions") { row in
      Suppression(
        channel: try row["channel"], address: try row["address"], member: try row["member"],
        at: try row["at"], reason: try row["reason"])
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

  package func add(_ address: String, on channel: Channel, member: MemberKey?, reason: String)
    throws
  {
    try db.run(
      """
      REPLACE INTO pacer_suppressions (channel, address, member, at, reason)
      VALUES (\(channel), \(address), \(member), \(db.now), \(reason))
      """)
  }

  /// Returns whether it was there.
  package func remove(_ address: String, on channel: Channel) throws -> Bool {
    try db.run("DELETE FROM pacer_suppressions WHERE channel = \(channel) AND address = \(address)")
      > 0
  }

  /// Adds one from another state of the store. Returns whether it is new here.
  package func carry(_ suppression: Suppression) throws -> Bool {
    try db.run(
      """
      INSERT OR IGNORE INTO pacer_suppressions (channel, address, member, at, reason)
      VALUES (\(suppression.channel), \(suppression.address),
        (SELECT key FROM pacer_members WHERE key = \(suppression.member)), \(suppression.at),
        \(suppression.reason))
      """) > 0
  }

  /// Newest first.
  package func list(member: MemberKey? = nil, limit: Int) throws -> [JSON] {
    try db.records(
      """
      SELECT channel, address, at, reason FROM pacer_suppressions
      WHERE \("member", ifGiven: member) ORDER BY at DESC LIMIT \(limit)
      """)
  }
}

extension Transaction {
  package var suppressions: Suppressions { Suppressions(db: self) }
}
