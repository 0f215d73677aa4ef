import PacerStore
import PacerSystem
import PacerTime

extension MessageKind {
  package static let deadLetters: MessageKind = MessageKind("dead-letters", isSecurity: true)
}

extension Meta<Instant> {
  fileprivate static var lastDeadLetter: Meta { Meta("last_dead_letter") }
  fileprivate static var lastDeadLetterAlert: Meta { Meta("last_dead_letter_alert") }
}

/// Tells admins of a dead letter, unless it belongs to a burst that they know of.
struct DeadLetterAlert {
  let message: MessageKey
  let kind: String
  let reason: String

  private static let quietBetweenBursts: Span = .hours(1)
  /// A burst that never ends is not left to be forgotten.
  private static let reminderInterval: Span = .days(1)

  func raise(through delivery: Delivery, in db: Transaction) throws {
    let isKnown: Bool =
      try db.get(.lastDeadLetter) ?? .earliest > db.now - Self.quietBetweenBursts
      && db.get(.lastDeadLetterAlert) ?? .earliest > db.now - Self.reminderInterval
    try db.set(.lastDeadLetter, to: db.now)
    guard !isKnown else { return }
    try db.set(.lastDeadLetterAlert, to: db.now)
    // A provider's answer may quote the message, so the alert goes with its member's purge.
    let member: String? = try db.value(
      """
      SELECT m.id FROM pacer_outbox o JOIN pacer_members m
        ON m.key = o.member OR m.email = o.address OR m.phone = o.address
      WHERE o.key = \(message) ORDER BY m.key = o.member DESC
      """)
    let values: JSON = [
      "count": try db.outbox.deadCount(), "kind": kind, "reason": reason, "failed_at": db.now,
      "member": member,
    ]
    try delivery.alertAdmins(.deadLetters, values, in: db)
  }
}
