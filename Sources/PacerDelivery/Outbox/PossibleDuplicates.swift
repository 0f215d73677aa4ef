import PacerStore
import PacerSystem

/// The messages that a restore may cause to be sent again.
package struct PossibleDuplicates: Record {
  package struct Queued: Record {
    package let message: MessageKey
    let id: String
    package let kind: String
    package let channel: String
    package let member: String?
    /// Nil if the replaced file cannot say.
    package fileprivate(set) var alreadySent: Bool?
  }

  package struct KindCount: Record {
    package let kind: String
    package let count: Int
  }

  /// How many were unfinished when the backup was taken, and so are back in the queue.
  package let queuedCount: Int
  /// The oldest of those.
  package private(set) var queued: [Queued]
  /// What was queued and sent after the backup. The work behind it may be done again.
  package let sentSinceBackup: [KindCount]?

  private static let listLimit: Int = 1000

  package init(in db: Transaction, replacing replaced: ReplacedStore) throws {
    queuedCount = try db.count("SELECT count(*) FROM pacer_outbox WHERE finished_at IS NULL")
    queued = try db.records(
      """
      SELECT o.key AS message, o.id, o.kind, o.channel, m.id AS member, NULL AS already_sent
      FROM pacer_outbox o LEFT JOIN pacer_subjects m ON m.key = o.member
      WHERE o.finished_at IS NULL ORDER BY o.key LIMIT \(Self.listLimit)
      """)
    let last: Int = try db.count("SELECT max(key) FROM pacer_outbox")
    sentSinceBackup = try replaced.read {
      try $0.records(
        """
        SELECT kind, count(*) AS count FROM pacer_outbox WHERE key > \(last) AND state = 'sent'
        GROUP BY kind ORDER BY kind
        """)
    }
    for (index, entry) in queued.enumerated() {
      queued[index].alreadySent = try replaced.read {
        try $0.exists("SELECT 1 FROM pacer_outbox WHERE key = \(entry.message) AND state = 'sent'")
      }
    }
  }
}
