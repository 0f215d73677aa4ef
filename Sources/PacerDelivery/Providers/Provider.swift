import PacerSystem
import PacerTime

/// Hands messages to the outside world. Each sending thread has its own.
package protocol Provider {
  /// Blocks until there is an answer. Throwing makes a dead letter, unless the error may pass.
  func send(_ outgoing: OutgoingMessage) throws -> SendResult
  /// What it has signed in with, so that no answer that quotes it is stored.
  var credentials: [Secret] { get }
}

extension Provider {
  package var credentials: [Secret] { [] }
}

/// A worded message. Its words may hold a link or a code, so they are never stored or logged.
package struct OutgoingMessage: Sendable {
  package let message: QueuedMessage
  package let recipient: Recipient
  package let wording: Wording
  /// From 1.
  package let attempt: Int
  /// The time left until it expires, if it does.
  package var validFor: Span?
}

/// How an attempt ended, with the provider's answer.
package enum SendResult: Sendable, Equatable {
  /// With a `ticket`, the provider will later say what became of it.
  case sent(String, ticket: String? = nil)
  /// This message failed for now. If the provider asks for a wait, the whole route takes it, and
  /// the attempt does not count against the message's maximum.
  case retry(String, after: Span? = nil)
  /// This message will never be taken.
  case permanent(String)
  /// The address will never take any message: a hard bounce, an opt-out or a dead push token.
  case undeliverable(String)
  /// No message would get through: the provider is unreachable, or refuses our credentials. The
  /// route pauses, and the attempt does not count against the message's maximum.
  case down(String, after: Span? = nil)

  package var name: String {
    switch self {
    case .sent: "sent"
    case .retry: "retry"
    case .permanent: "permanent"
    case .undeliverable: "undeliverable"
    case .down: "down"
    }
  }

  func redacting(_ secrets: [Secret]) -> SendResult {
    let text: String = answer.clipped(to: 2000).redacting(secrets).clipped(to: 1000)
    return switch self {
    case .sent(_, let ticket): .sent(text, ticket: ticket?.clipped(to: 1000).redacting(secrets))
    case .retry(_, let wait): .retry(text, after: wait)
    case .permanent: .permanent(text)
    case .undeliverable: .undeliverable(text)
    case .down(_, let wait): .down(text, after: wait)
    }
  }

  package var answer: String {
    switch self {
    case .sent(let text, _), .retry(let text, _), .permanent(let text), .undeliverable(let text),
      .down(let text, _):
      text
    }
  }
}

/// A configured provider: what to call it, and how to make one for each thread.
package struct Transport: Sendable {
  package let name: String
  /// Completes "Messages are …".
  package let summary: String
  var limits: SendLimits = .oneAtATime
  /// Takes the place of the sending threads: it is handed each send, to make when it chooses.
  var executor: (@Sendable (_ send: @escaping @Sendable () -> Void) -> Void)?
  package let makeProvider: @Sendable () throws -> any Provider
}
