import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// What the outbox holds, for people. Secrets are never part of it.
package struct OutboxReports {
  let db: Transaction

  package func summary() throws -> JSON {
    let oldest: Instant? = try db.value(
      "SELECT created_at FROM pacer_outbox WHERE finished_at IS NULL ORDER BY key LIMIT 1")
    return [
      "waiting": try db.count("SELECT count(*) FROM pacer_outbox WHERE state = 'waiting'"),
      "sending": try db.count("SELECT count(*) FROM pacer_outbox WHERE owner IS NOT NULL"),
      "dead": try deadCount(),
      "oldest_age_seconds": oldest.map { (db.now - $0).wholeSeconds },
      "next_attempt_at": try nextAttempt(),
      "outages": try db.records(
        "SELECT route, began_at, probe_at, reason FROM pacer_outbox_outages ORDER BY route"),
    ]
  }

  /// How many messages wait for a time in `period`.
  package func waiting(during period: Range<Instant>) throws -> Int {
    try db.count(
      """
      SELECT count(*) FROM pacer_outbox
      WHERE state = 'waiting' AND route IN \(list: try Backlog(of: nil, in: db).routes())
        AND is_security IN (0, 1) AND \("due_at", during: period)
      """)
  }

  package func deadCount() throws -> Int {
    try db.count("SELECT count(*) FROM pacer_outbox WHERE state = 'dead'")
  }

  package func nextAttempt() throws -> Instant? {
    let backlog: Backlog = Backlog(of: nil, in: db)
    return try backlog.routes().flatMap { route in
      try [true, false].compactMap { try backlog.nextAttempt(on: route, isSecurity: $0) }
    }.min()
  }

  /// Oldest first, each with the provider's answer.
  package func attempts(of message: MessageKey) throws -> [JSON] {
    try db.records(
      """
      SELECT attempt, at, outcome, answer FROM pacer_outbox_attempts
      WHERE message = \(message) ORDER BY attempt
      """)
  }
}

extension Transaction {
  package var outbox: OutboxReports { OutboxReports(db: self) }
}
