import PacerEngine
import PacerStore
import PacerSystem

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
