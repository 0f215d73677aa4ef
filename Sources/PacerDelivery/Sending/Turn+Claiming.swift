import PacerStore
import PacerSystem
import PacerTime

extension Turn {
  private static let shortestHold: Span = .seconds(1)

  func dropExpired(from backlog: Backlog, limit: Int) throws {
    for key in try backlog.expired(limit: limit) {
      examined += 1
      try drop(key, because: Self.expiredReason)
    }
  }

  /// Leases up to `room` due messages, looking at no more than `limit`. Returns how many.
  func claim(on route: Route, isSecurity: Bool, from backlog: Backlog, room: Int, limit: Int) throws
    -> Int
  {
    let (before, end): (Int, Int) = (claims.count, examined + limit)
    // These stay at the head of the queue, and must not keep the rest from their turn.
    var undecided: Set<MessageKey> = []
    while case let wanted = min(room - (claims.count - before), end - examined), wanted > 0 {
      let keys: [MessageKey] = try backlog.due(
        on: route, isSecurity: isSecurity, limit: wanted + undecided.count
      ).filter { !undecided.contains($0) }
      for key in keys.prefix(wanted) {
        try handling(key) { if try !consider(key, on: route) { undecided.insert(key) } }
        examined += 1
      }
      if keys.count < wanted { break }
    }
    return claims.count - before
  }

  private static let expiredReason: String = "it expired before it could be sent"

  /// Returns false if it is still undecided.
  private func consider(_ key: MessageKey, on route: Route) throws -> Bool {
    let row: (QueuedMessage, Instant?, [UInt8]?)? = try db.first(
      "SELECT * FROM pacer_outbox WHERE key = \(key) AND state = 'waiting'"
    ) { (try QueuedMessage(row: $0), try $0["expires_at"], try $0["secrets"]) }
    guard let (message, expiry, secrets) = row else { return true }
    if let expiry, expiry <= db.now {
      try drop(key, because: Self.expiredReason)
    } else if message.isEvent, let subscriber = message.address {
      try lease(message, on: route, for: Recipient(address: subscriber))
    } else if let obstacle = delivery.obstacle(to: message, sealing: secrets) {
      try db.heldMessages.hold(key, for: obstacle)
    } else {
      return try act(on: delivery.check.verdict(on: message, in: db), about: message, on: route)
    }
    return true
  }

  private func act(on verdict: Verdict, about message: QueuedMessage, on route: Route) throws
    -> Bool
  {
    let key: MessageKey = message.key
    switch verdict {
    case .undecided: return false
    case .drop(let reason): try drop(key, because: reason)
    case .hold(let time, let reason):
      try postpone(key, until: time > db.now ? time : db.now + Self.shortestHold, because: reason)
    case .send(let recipient):
      if let reason = try db.suppressions.reason(for: recipient.address, on: message.channel) {
        try drop(key, because: "the address is suppressed: \(reason)")
      } else {
        try lease(message, on: route, for: recipient)
      }
    }
    return true
  }

  private func lease(_ message: QueuedMessage, on route: Route, for recipient: Recipient) throws {
    if try detour(message, to: recipient) { return }
    // The check may have finished the message by settling its member.
    let waiting: SQL = "key = \(message.key) AND state = 'waiting'"
    let row: ([UInt8]?, Int, Instant, Instant?)? = try db.first(
      "SELECT secrets, attempt + 1, due_at, expires_at FROM pacer_outbox WHERE \(waiting)")
    guard let (secrets, attempt, dueAt, expiry) = row, try charge(message, to: recipient) else {
      return
    }
    if delivery.writesToFolder(route) { try db.mailFiles.add(message, to: recipient) }
    try db.run(
      """
      UPDATE pacer_outbox
      SET state = 'sending', owner = \(ProcessIdentity.current), attempt = \(attempt),
        obstacle = NULL
      WHERE key = \(message.key)
      """)
    claims.append(
      Claim(
        message: message, route: route, recipient: recipient, sealedSecrets: secrets,
        attempt: attempt, dueAt: dueAt, validFor: expiry.map { $0 - db.now }))
  }

  func drop(_ key: MessageKey, because reason: String) throws {
    try finish(key, as: .dropped, because: reason)
    settled += 1
  }
}
