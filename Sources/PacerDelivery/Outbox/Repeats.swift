import PacerStore
import PacerSystem

/// The messages that a restore may cause to be sent again.
package struct Repeats: JSONValue {
  /// How many were unfinished when the backup was taken, and so are back in the queue.
  package let queuedCount: Int
  /// The oldest of those. `already_sent` is null if the replaced file cannot say.
  package let queued: [JSON]
  /// By kind, what was queued and sent after the backup. The work behind it may be done again.
  package let sentSince: [JSON]?

  private static let listLimit: Int = 1000

  package init(in db: Transaction, replacing replaced: ReplacedStore) throws {
    queuedCount = try db.count("SELECT count(*) FROM pacer_outbox WHERE finished_at IS NULL")
    queued = try db.records(
      """
      SELECT o.key AS message, o.id, o.kind, o.channel, m.id AS member
      FROM pacer_outbox o LEFT JOIN pacer_members m ON m.key = o.member
      WHERE o.finished_at IS NULL ORDER BY o.key LIMIT \(Self.listLimit)
      """
    ).map { message in
      let wasSent: Bool? = try replaced.read {
        try $0.exists(
          "SELECT 1 FROM pacer_outbox WHERE key = \(message["message"].int) AND state = 'sent'")
      }
      return message.merging(["already_sent": wasSent])
    }
    let last: Int = try db.count("SELECT max(key) FROM pacer_outbox")
    sentSince = try replaced.read {
      try $0.records(
        """
        SELECT kind, count(*) AS count FROM pacer_outbox WHERE key > \(last) AND state = 'sent'
        GROUP BY kind ORDER BY kind
        """)
    }
  }

  package var json: JSON {
    ["queued_count": queuedCount, "queued": queued, "sent_since_backup": sentSince]
  }
}
