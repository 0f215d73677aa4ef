import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension DispatchBatch {
  func record(_ completion: Completion) throws {
    let claim: Claim = completion.claim
    let key: MessageKey = claim.message.key
    let lease: SQL =
      "key = \(key) AND attempt = \(claim.attempt) AND owner = \(ProcessIdentity.current)"
    guard let result = try completion.result.map({ try scoped($0, of: claim) }) else {
      if try db.exists("SELECT 1 FROM pacer_outbox WHERE \(lease)") {
        try refundIfUnsent(completion)
      }
      try db.run(
        """
        UPDATE pacer_outbox SET state = 'waiting', owner = NULL, attempt = attempt - 1
        WHERE \(lease)
        """)
      return
    }
    let wasWorking: Bool = try noteHealth(shownBy: completion, as: result)
    guard try db.exists("SELECT 1 FROM pacer_outbox WHERE \(lease)") else { return }
    try db.run(
      """
      REPLACE INTO pacer_outbox_attempts (message, attempt, at, outcome, answer)
      VALUES (\(key), \(claim.attempt), \(db.now), \(result.name), \(completion.answer))
      """)
    settled += 1
    try refundIfUnsent(completion)
    try act(on: result, of: completion, routeWasWorking: wasWorking)
  }

  /// Nobody knows whether these arrived, so they are sent again under the same id.
  func reclaim(from owner: ProcessIdentity) throws {
    let reason: String = "process \(owner.pid) ended while it held the message"
    try db.run(
      """
      REPLACE INTO pacer_outbox_attempts (message, attempt, at, outcome, answer)
      SELECT key, attempt, \(db.now), 'interrupted', \(reason)
      FROM pacer_outbox WHERE owner = \(owner)
      """)
    try db.run(
      """
      UPDATE pacer_outbox
      SET state = 'waiting', owner = NULL, forgiven_attempts = forgiven_attempts + 1,
        result = \(reason)
      WHERE owner = \(owner)
      """)
  }

  /// Apps are uninstalled every day, so a dead push token is no matter for an admin. Nor is an
  /// opt-out that was known.
  func giveUp(on address: String, of message: QueuedMessage, because answer: String) throws {
    if message.channel == .push {
      try delivery.check.forgetPushToken(address, in: db)
    } else if try db.suppressions.reason(for: address, on: message.channel) == nil {
      try db.suppressions.add(
        address, on: message.channel, subject: message.subject, reason: answer)
      return try bury(message, to: address, because: answer)
    }
    try finish(message.key, as: .dropped, because: answer)
  }

  func bury(_ message: QueuedMessage, to address: String, because answer: String) throws {
    try finish(
      message.key, as: .dead, because: answer, tellingAdmins: message.hiding(address, in: answer))
  }

  private func act(on result: SendResult, of completion: Completion, routeWasWorking: Bool) throws {
    let claim: Claim = completion.claim
    let key: MessageKey = claim.message.key
    switch result {
    case .sent(let answer, let ticket):
      try finish(key, as: .sent, because: answer)
      if let ticket { try expectReceipt(ticket, for: claim) }
      if claim.hadOptedOut {
        _ = try db.suppressions.remove(claim.recipient.address, on: claim.message.channel)
      }
    case .permanent: try giveUp(on: completion)
    case .unexplained: try strike(key) ? giveUp(on: completion) : doubt(completion)
    case .undeliverable where claim.message.channel == .webhook:
      try disableSubscriber(of: completion)
    case .undeliverable(let answer):
      try giveUp(on: claim.recipient.address, of: claim.message, because: answer)
    case .platform:
      try forgive(key)
      try waitForPlatform(completion)
    case .retry, .down: try retry(completion, after: result, routeWasWorking: routeWasWorking)
    }
  }

  private func retry(_ completion: Completion, after result: SendResult, routeWasWorking: Bool)
    throws
  {
    let claim: Claim = completion.claim
    let key: MessageKey = claim.message.key
    let wait: Span = max(
      Self.granted(result.requestedWait), delay(of: key, afterAttempt: claim.attempt))
    if result.pausesRoute { try forgive(key) }
    // An endpoint may be gone for good, and its events are still in the log.
    let isOwnFailure: Bool = !result.pausesRoute || claim.message.channel == .webhook
    let isSpent: Bool =
      try isOwnFailure ? isSpent(key, at: db.now + wait) : routeWasWorking && strike(key)
    if isSpent {
      return try giveUp(on: completion, "gave up after \(claim.attempt.counting("attempt")): ")
    }
    guard result.pausesRoute else {
      return try postpone(key, until: db.now + wait, because: completion.answer)
    }
    if try delivery.endOfDetour(in: db) != nil, try fallBack(claim, because: completion.answer) {
      return
    }
    try waitForRoute(claim.route, key, for: wait, because: completion.answer)
  }

  private func giveUp(on completion: Completion, _ preface: String = "") throws {
    let (claim, answer): (Claim, String) = (completion.claim, preface + completion.answer)
    if try fallBack(claim, because: answer) { return }
    try bury(claim.message, to: claim.recipient.address, because: answer)
  }

  /// The attempt does not count against the message's maximum.
  private func forgive(_ key: MessageKey) throws {
    try db.run(
      "UPDATE pacer_outbox SET forgiven_attempts = forgiven_attempts + 1 WHERE key = \(key)")
  }

  /// Whether its attempts are used up, or its time would be by the `next`.
  private func isSpent(_ key: MessageKey, at next: Instant) throws -> Bool {
    let limits: (Bool?, Instant)? = try db.first(
      """
      UPDATE pacer_outbox
      SET retry_until = coalesce(retry_until, \(db.now + delivery.settings.retryFor))
      WHERE key = \(key) RETURNING attempt - forgiven_attempts >= maximum_attempts, retry_until
      """)
    return limits.map { $0 == true || next > $1 } ?? false
  }
}
