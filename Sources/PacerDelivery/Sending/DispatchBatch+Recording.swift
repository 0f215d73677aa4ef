import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension DispatchBatch {
  /// The most that a provider's request for a wait is honoured.
  private static let requestedWaits: ClosedRange<Span> = Span.zero...Span.hours(6)

  func record(_ completion: Completion) throws {
    let claim: Claim = completion.claim
    let key: MessageKey = claim.message.key
    let lease: SQL =
      "key = \(key) AND attempt = \(claim.attempt) AND owner = \(ProcessIdentity.current)"
    guard let result = completion.result else {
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
    try noteHealth(shownBy: completion)
    guard try db.exists("SELECT 1 FROM pacer_outbox WHERE \(lease)") else { return }
    try db.run(
      """
      REPLACE INTO pacer_outbox_attempts (message, attempt, at, outcome, answer)
      VALUES (\(key), \(claim.attempt), \(db.now), \(result.name), \(completion.answer))
      """)
    settled += 1
    try refundIfUnsent(completion)
    if try fallBack(after: completion) { return }
    try ReceiptWatch.expectReceipt(for: completion, in: db)
    switch result {
    case .sent: try finish(key, as: .sent, because: completion.answer)
    case .permanent: try bury(completion)
    case .undeliverable where claim.message.isEvent: try disableSubscriber(of: completion)
    case .undeliverable: try giveUpOnAddress(of: completion)
    case .retry, .down:
      try retry(completion, after: result.requestedWait, isForgiven: result.pausesRoute)
    }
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

  /// Apps are uninstalled every day, so a dead push token is no matter for an admin.
  private func giveUpOnAddress(of completion: Completion) throws {
    let (message, address): (QueuedMessage, String) =
      (completion.claim.message, completion.claim.recipient.address)
    if message.channel == .push {
      try delivery.check.forgetPushToken(address, in: db)
      try finish(message.key, as: .dropped, because: completion.answer)
    } else {
      try db.suppressions.add(
        address, on: message.channel, subject: message.subject, reason: completion.answer)
      try bury(completion)
    }
  }

  private func bury(_ completion: Completion, after preface: String = "") throws {
    try finish(
      completion.claim.message.key, as: .dead, because: preface + completion.answer,
      tellingAdmins: preface + completion.impersonalAnswer)
  }

  private func noteHealth(shownBy completion: Completion) throws {
    let claim: Claim = completion.claim
    guard let result = completion.result, result.pausesRoute else {
      return try db.outages.end(on: claim.route)
    }
    let wait: Span = Self.granted(result.requestedWait)
    try db.outages.note(on: claim.route, reason: completion.impersonalAnswer, asked: wait) {
      delay(afterAttempt: $0, of: claim)
    }
  }

  private func retry(_ completion: Completion, after wait: Span?, isForgiven: Bool) throws {
    let claim: Claim = completion.claim
    let key: MessageKey = claim.message.key
    struct Limits: Decodable {
      let counted: Int
      let maximumAttempts: Int?
      let retryUntil: Instant
    }
    let limits: Limits? = try db.record(
      """
      UPDATE pacer_outbox
      SET forgiven_attempts = forgiven_attempts + \(isForgiven),
        retry_until = coalesce(retry_until, \(db.now + delivery.settings.retryFor))
      WHERE key = \(key)
      RETURNING attempt - forgiven_attempts AS counted, maximum_attempts, retry_until
      """)
    guard let limits else { return }
    let next: Instant =
      db.now + max(Self.granted(wait), delay(afterAttempt: claim.attempt, of: claim))
    guard limits.counted < limits.maximumAttempts ?? .max, next <= limits.retryUntil else {
      let preface: String = "gave up after \(claim.attempt.counting("attempt")): "
      if try fallBack(claim.message, to: claim.recipient, because: preface + completion.answer) {
        return
      }
      return try bury(completion, after: preface)
    }
    try postpone(key, until: next, because: completion.answer)
  }

  /// The jitter follows the key, not the random id, so that a replay has the same times.
  private func delay(afterAttempt attempt: Int, of claim: Claim) -> Span {
    delivery.settings.backoff.delay(afterAttempt: attempt, of: "message/\(claim.message.key)")
  }

  private static func granted(_ wait: Span?) -> Span { (wait ?? .zero).clamped(to: requestedWaits) }
}
