import PacerStore
import PacerSystem
import PacerTime

/// An SMS that cannot be sent goes by WhatsApp instead. One to a number that has opted out never
/// gets this far.
extension DispatchBatch {
  /// Ends the SMS and queues its copy, if WhatsApp can take it. Returns whether it did.
  func fallBack(_ message: QueuedMessage, to recipient: Recipient, because reason: String) throws
    -> Bool
  {
    guard message.channel == .sms, delivery.hasProvider(for: .whatsapp),
      try db.exists(
        "SELECT 1 FROM pacer_outbox WHERE key = \(message.key) AND finished_at IS NULL"),
      try db.suppressions.reason(for: recipient.address, on: .sms) == nil,
      try db.suppressions.reason(for: recipient.address, on: .whatsapp) == nil
    else { return false }
    // The SMS stays as it is, so that its deduplication key still holds.
    let copy: MessageKey? = try db.value(
      """
      INSERT INTO pacer_outbox (
        id, kind, channel, route, is_security, maximum_attempts, member, address, data, secrets,
        had_secrets, dedup_key, created_at, due_at, expires_at, origin)
      SELECT \(Random.bytes(16).hex), kind, \(Channel.whatsapp), \(Route(.whatsapp)), is_security,
        maximum_attempts, member, address, data, secrets, had_secrets, dedup_key, created_at,
        \(db.now), expires_at, origin
      FROM pacer_outbox WHERE key = \(message.key)
      ON CONFLICT DO NOTHING RETURNING key
      """)
    let fate: String =
      copy.map { "passed to WhatsApp as message \($0)" } ?? "WhatsApp has it already"
    try finish(message.key, as: .dropped, because: "\(fate): \(reason)")
    return true
  }

  /// The same for an attempt that was refused for good, or that found SMS down.
  func fallBack(after completion: Completion) throws -> Bool {
    let claim: Claim = completion.claim
    switch completion.result {
    case .permanent: break
    case .down where try delivery.endOfDetour(in: db) != nil: break
    default: return false
    }
    return try fallBack(claim.message, to: claim.recipient, because: completion.answer)
  }

  /// Takes the place of a lease while SMS is paused. Returns whether it did.
  func detour(_ message: QueuedMessage, to recipient: Recipient) throws -> Bool {
    guard message.channel == .sms, let end = try delivery.endOfDetour(in: db) else { return false }
    let reason: String = "SMS is paused"
    if try fallBack(message, to: recipient, because: reason) {
      settled += 1
    } else {
      try postpone(message.key, until: end, because: reason)
    }
    return true
  }

  /// Puts the SMS that are due through the usual checks, and so to `detour`.
  func detourDue(from backlog: Backlog, limit: Int) throws {
    guard try delivery.endOfDetour(in: db) != nil else { return }
    for isSecurity in [true, false] {
      _ = try claim(
        on: Route(.sms), isSecurity: isSecurity, from: backlog, room: limit, limit: limit)
    }
  }
}

extension Delivery {
  /// While SMS is paused and WhatsApp is not, the time at which SMS is next probed.
  fileprivate func endOfDetour(in db: Transaction) throws -> Instant? {
    guard let probe = try db.outages.probeTime(of: Route(.sms)), probe > db.now,
      hasProvider(for: .whatsapp),
      try db.outages.probeTime(of: Route(.whatsapp)) ?? .earliest <= db.now
    else { return nil }
    return probe
  }

  func nextDetour(from backlog: Backlog, in db: Transaction) throws -> Instant? {
    guard try endOfDetour(in: db) != nil else { return nil }
    return try [true, false].compactMap { try backlog.firstDue(on: Route(.sms), isSecurity: $0) }
      .min()
  }
}
