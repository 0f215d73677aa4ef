import PacerSystem
import PacerTime

/// A message that this process has leased for one attempt.
struct Claim: Sendable {
  let message: QueuedMessage
  let route: Route
  let recipient: Recipient
  let sealedSecrets: [UInt8]?
  let attempt: Int
  let dueAt: Instant
  let validFor: Span?

  private static let longestAnswer: Int = 1000

  /// Words the message and sends it. Slow, so never called in a transaction.
  func send(through provider: any Provider, with delivery: Delivery) -> Completion {
    var secrets: JSON = [:]
    var result: SendResult
    do {
      secrets = try delivery.outbox.unseal(sealedSecrets)
      let wording: Wording =
        message.isEvent
        ? Wording(event: message.values)
        : try delivery.texts.wording(
          of: message.kind, values: message.values.merging(secrets), for: recipient)
      let outgoing: OutgoingMessage = OutgoingMessage(
        message: message, recipient: recipient, wording: wording, attempt: attempt,
        validFor: validFor)
      result = try provider.send(outgoing)
      if case .sent = result { SentLog.shared.record(outgoing, secrets: secrets) }
    } catch {
      result = error.mayPass ? .down("\(error)") : .permanent("\(error)")
    }
    // A spam filter may quote the link that it disliked.
    let answer: String =
      (secrets.fields.map(\.value.plainText.nonEmpty) + [recipient.unsubscribeLink]).compactMap {
        $0
      }
      .filter { $0.utf8.count <= result.answer.utf8.count }
      .reduce(result.answer) { $0.replacing($1, with: "[redacted]") }
    return Completion(claim: self, result: result, answer: answer.clipped(to: Self.longestAnswer))
  }
}

/// A claim that a sending thread is done with.
struct Completion: Sendable {
  let claim: Claim
  /// Nil if it was handed back untried.
  var result: SendResult?
  /// The result's answer, fit to be stored.
  var answer: String = ""

  /// Whether the messages behind this one would fare no better.
  var stopsRoute: Bool {
    if case .undeliverable = result { return claim.message.isEvent }
    return result?.pausesRoute == true
  }
}
