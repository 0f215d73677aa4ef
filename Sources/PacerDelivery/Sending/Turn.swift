import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// The changes of one commit of the dispatcher's. Nothing here is acted on until it has committed.
final class Turn {
  enum Ending: String, Storable {
    case sent, dropped, dead
  }

  let db: Transaction
  let delivery: Delivery
  var claims: [Claim] = []
  /// Attempts recorded, and messages finished without one.
  var settled: Int = 0
  /// Waiting messages looked at, which is what the batch's size limits.
  var examined: Int = 0
  /// The first dead letter that admins should hear of.
  private(set) var firstDeath: DeadLetterAlert?

  init(_ delivery: Delivery, in db: Transaction) {
    self.db = db
    self.delivery = delivery
  }

  func finish(
    _ key: MessageKey, as ending: Ending, because reason: String, tellingAdmins alert: String? = nil
  ) throws {
    // Read as plain text, since the row may be here for being unreadable.
    let row: (String, String, MemberKey?, Int)? = try db.first(
      "SELECT kind, channel, member, attempt FROM pacer_outbox WHERE key = \(key)")
    guard let (kind, channel, member, attempts) = row else { return }
    try db.run(
      """
      UPDATE pacer_outbox
      SET state = \(ending), result = \(reason), finished_at = \(db.now), secrets = NULL,
        owner = NULL
      WHERE key = \(key)
      """)
    let data: JSON = ["message": key, "kind": kind, "channel": channel, "attempts": attempts]
    // An event about a webhook would be sent by webhook, without end.
    if ending != .dropped, channel != Channel.webhook.rawValue {
      try db.events.record(ending == .sent ? .messageSent : .messageDead, member: member, data)
    }
    guard ending == .dead else { return }
    Log.error("message not delivered", data)
    if firstDeath == nil, kind != MessageKind.deadLetters.name {
      firstDeath = DeadLetterAlert(message: key, kind: kind, reason: alert ?? reason)
    }
  }

  func postpone(_ key: MessageKey, until time: Instant, because reason: String) throws {
    try db.run(
      """
      UPDATE pacer_outbox SET state = 'waiting', owner = NULL, obstacle = NULL, due_at = \(time),
        result = \(reason)
      WHERE key = \(key) AND finished_at IS NULL
      """)
  }

  /// Runs `work` so that a fault in it makes this message a dead letter, and the rest go on.
  func handling(_ key: MessageKey, _ work: () throws -> Void) throws {
    guard case .failure(let error) = try db.isolating(work) else { return }
    try finish(key, as: .dead, because: "\(error)")
    settled += 1
  }
}
