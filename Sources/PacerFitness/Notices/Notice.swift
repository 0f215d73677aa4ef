import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// A kind of message to members, and how to tell at send time that it is still true.
package struct Notice: Sendable {
  package let kind: MessageKind
  let isStillTrue: @Sendable (_ values: JSON, Member, Scope) throws -> Bool

  package static let all: [Notice] = [
    .accountLocked,
    .passwordReset,
    .passwordChanged,
    .welcome,
    .ratingPrompt,
    .messageQuotaWarning,
    .callQuotaWarning,
    .planRefreshed,
  ]

  init(
    _ kind: MessageKind,
    isStillTrue: @escaping @Sendable (JSON, Member, Scope) throws -> Bool = { _, _, _ in true }
  ) {
    self.kind = kind
    self.isStillTrue = isStillTrue
  }
}

extension Scope {
  /// Queues a message in this commit, by email or else by SMS unless `channel` says otherwise.
  func notify(
    _ member: Member, of notice: Notice, _ values: JSON = [:], secrets: [String: Secret] = [:],
    channel: Channel? = nil, expiresAt: Instant? = nil
  ) throws {
    let message: Message = Message(
      notice.kind, to: member.key, channel: channel ?? (member.email == nil ? .sms : .email),
      values: values, secrets: secrets, expiresAt: expiresAt)
    try Outbox(key: app.key).queue(message, in: db)
  }
}
