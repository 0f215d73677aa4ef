import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package typealias MessageKey = Key<Message>

/// What a message is about. Its texts are in the file `NAME.message`.
package struct MessageKind: Sendable, Hashable {
  package let name: String
  /// Security messages go before all others.
  package let isSecurity: Bool
  /// Without one, a message is tried until the time for retries is over.
  package let maximumAttempts: Int?

  package init(_ name: String, isSecurity: Bool = false, maximumAttempts: Int? = nil) {
    self.name = name
    self.isSecurity = isSecurity
    self.maximumAttempts = maximumAttempts
  }
}

/// Something to tell someone. Its words and its recipient are settled when it is sent.
package struct Message: Sendable {
  package let kind: MessageKind
  package let subject: SubjectKey?
  package let channel: Channel
  /// Takes the place of the subject's own address.
  package let address: String?
  /// For the placeholders of the text.
  package let values: JSON
  /// Links and codes: placeholders too, but sealed in the store and erased afterwards.
  package let secrets: [String: Secret]
  /// From this time on it is dropped instead of sent.
  package let expiresAt: Instant?
  /// A second message with the same key, kind, subject, channel and address is not queued.
  package let dedupKey: String?
  /// Nil for at once.
  package var sendAt: Instant?
  /// Set if a rule file sends it, and it holds only while that row does.
  package var origin: MessageOrigin?
  /// The kind whose text file words it, if that is not its own.
  package var wordedAs: MessageKind?

  package init(
    _ kind: MessageKind, to subject: SubjectKey?, channel: Channel = .email, address: String? = nil,
    values: JSON = [:], secrets: [String: Secret] = [:], expiresAt: Instant? = nil,
    dedupKey: String? = nil
  ) {
    self.kind = kind
    self.subject = subject
    self.channel = channel
    self.address = address
    self.values = values
    self.secrets = secrets
    self.expiresAt = expiresAt
    self.dedupKey = dedupKey
  }
}

extension EventType {
  package static let messageSent: EventType = "message.sent"
  package static let messageDead: EventType = "message.dead"
}
