import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package enum MessageState: String, Choice, Storable {
  case waiting, sending, sent, dropped, dead

  package static let noun: String = "state"
}

package struct MessageFilter {
  package var key: MessageKey?
  package var state: MessageState?
  package var channel: Channel?
  package var kind: String?
  package var member: MemberKey?

  package init(
    key: MessageKey? = nil, state: MessageState? = nil, channel: Channel? = nil,
    kind: String? = nil, member: MemberKey? = nil
  ) {
    self.key = key
    self.state = state
    self.channel = channel
    self.kind = kind
    self.member = member
  }

  var condition: SQL {
    """
    \("key", ifGiven: key) AND \("state", ifGiven: state) AND \("channel", ifGiven: channel)
    AND \("kind", ifGiven: kind) AND \("member", ifGiven: member)
    """
  }

  /// Says nothing new, but leads SQLite to an index for the states that are rare in the history.
  fileprivate var shortcut: SQL {
    guard key == nil, member == nil else { return "1" }
    return switch state {
    case .dead: "key IN (SELECT key FROM pacer_outbox WHERE state = 'dead')"
    case .waiting, .sending: "finished_at IS NULL"
    case .sent, .dropped, nil: "1"
    }
  }
}

extension OutboxReports {
  private static let columns: SQL = """
    key AS id, kind, channel,
    (SELECT m.id FROM pacer_members m WHERE m.key = pacer_outbox.member) AS member, state,
    created_at,
    iif(state = 'waiting' AND due_at < \(Instant.latest), due_at, NULL) AS next_attempt_at,
    finished_at, attempt AS attempts, result
    """

  /// Newest first.
  package func page(before cursor: MessageKey? = nil, matching filter: MessageFilter, limit: Int)
    throws -> [JSON]
  {
    try db.records(
      """
      SELECT \(Self.columns) FROM pacer_outbox
      WHERE key < \(cursor?.rawValue ?? .max) AND \(filter.condition) AND \(filter.shortcut)
      ORDER BY key DESC LIMIT \(limit)
      """)
  }

  /// Those that have ended at this very instant of a fake clock, or were queued at it.
  package func touchedNow(limit: Int) throws -> [JSON] {
    try db.records(
      """
      SELECT \(Self.columns) FROM pacer_outbox WHERE finished_at = \(db.now)
      OR finished_at IS NULL AND created_at = \(db.now) ORDER BY key DESC LIMIT \(limit)
      """
    ).reversed()
  }

  /// One message, with every attempt and the provider's answer.
  package func detail(of key: MessageKey) throws -> JSON {
    let message: JSON? = try db.record(
      """
      SELECT \(Self.columns), pacer_outbox.id AS message_id, address, expires_at,
        data AS "values:json"
      FROM pacer_outbox WHERE key = \(key)
      """)
    guard let message else {
      throw Failure.input("there is no message \(key)", remedy: "List them with 'pacer outbox'.")
        .because(.missing)
    }
    return message.merging(["history": try attempts(of: key)])
  }

  package func message(_ key: MessageKey) throws -> QueuedMessage? {
    try db.first("SELECT * FROM pacer_outbox WHERE key = \(key)", as: QueuedMessage.init)
  }
}
