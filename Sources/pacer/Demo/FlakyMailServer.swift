import PacerDelivery
import PacerSystem
import Synchronization

/// Writes mail to the folder, but turns away the first try at a lockout alert, to show a retry.
/// Mail to `fullDomain` always bounces, to show a dead letter.
final class FlakyMailServer: Provider, Sendable {
  static let fullDomain: String = "full.example.com"

  /// In words, for the timeline.
  let refusals: Mailbox<String> = .init()
  private let folder: Mutex<Transport?> = Mutex(nil)

  func deliver(to transport: Transport) { folder.withLock { $0 = transport } }

  func send(_ outgoing: OutgoingMessage) throws -> SendResult {
    guard let folder = folder.withLock({ $0 }) else { return .down("the demo has not begun") }
    if outgoing.recipient.address.hasSuffix("@\(Self.fullDomain)") {
      return .permanent("552 5.2.2 The mailbox is full")
    }
    guard outgoing.message.kind == "account-locked", outgoing.attempt == 1 else {
      return try folder.makeProvider().send(outgoing)
    }
    let answer: String = "451 Try again later"
    refusals.post("the mail to \(outgoing.recipient.address) fails (\(answer)); it will be retried")
    return .retry(answer)
  }
}
