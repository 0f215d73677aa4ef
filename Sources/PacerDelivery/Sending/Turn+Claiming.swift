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
    while case let wanted = min(room - (claims.count - before), end - examined), wanted > 0 {
      let keys: [MessageKey] = try backlog.due(on: route, isSecurity: isSecurity, limit: wanted)
      for key in keys { try handling(key) { try consider(key, on: route) } }
      examined += keys.count
      if keys.count < wanted { break }
    }
    return claims.count - before
  }

  private static let expiredReason: String = "it expired before it could be sent"

  private func consider(_ key: MessageKey, on route: Route) throws {
    let row: (QueuedMessage, Instant?)? = try db.first(
      "SELECT * FROM pacer_outbox WHERE key = \(key) AND state = 'waiting'"
    ) { (try QueuedMessage(row: $0), try $0["expires_at"]) }
    guard let (message, expiry) = row else { return }
    if let expiry, expiry <= db.now { return try drop(key, because: Self.expiredReason) }
    if message.isEvent, let subscriber = message.address {
      return try lease(message, on: route, for: Recipient(address: subscriber))
    }
    switch try delivery.check.verdict(on: message, in: db) {
    case .drop(let reason): try drop(key, because: reason)
    case .hold(let time, let reason):
      try postpone(key, until: time > db.now ? time : db.now + Self.shortestHold, because: reason)
    case .send(let recipient):
      guard let reason = try db.suppressions.reason(for: recipient.address, on: message.channel)
      else { return try lease(message, on: route, for: recipient) }
      try drop(key, because: "the address is suppressed: \(reason)")
    }
  }

  private func lease(_ message: QueuedMessage, on route: Route, for recipient: Recipient) throws {
    if try detour(message, to: recipient) { return }
    // The check may have finished the message by settling its member.
    let waiting: SQL = "key = \(message.key) AND state = 'waiting'"
    let row: ([UInt8]?, Int, Instant, Instant?)? = try db.first(
      "SELECT secrets, attempt + 1, due_at, expires_at FROM pacer_outbox WHERE \(waiting)")
    guard let (secrets, attempt, dueAt, expiry) = row else { return }
    try db.run(
      """
      UPDATE pacer_outbox
      SET state = 'sending', owner = \(ProcessIdentity.current), attempt = \(attempt)
      WHERE key = \(message.key)
      """)
    claims.append(
      Claim(
        message: message, route: route, recipient: recipient, sealedSecrets: secrets,
        attempt: attempt, dueAt: dueAt, validFor: expiry.map { $0 - db.now }))
  }

  private func drop(_ key: MessageKey, because reason: String) throws {
    try finish(key, as: .dropped, because: reason)
    settled += 1
  }
}
