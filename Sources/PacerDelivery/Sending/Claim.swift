import PacerSystem
import PacerTime

/// A message that this process has leased for one attempt.
struct Claim: Sendable {
  let message: QueuedMessage
  /// The provider that is to carry it.
  let route: Route
  let recipient: Recipient
  let sealedSecrets: [UInt8]?
  let attempt: Int
  let dueAt: Instant
  let validFor: Span?
  let isProbe: Bool
  /// Whether it goes to a number that said STOP, and may have said START since.
  let hadOptedOut: Bool
  /// The route's newest open refusal when the claim was made.
  let lastRefusal: OpenRefusal.Key?

  /// Words the message and sends it. Slow, so never called in a transaction.
  func send(through provider: any Provider, with delivery: Delivery) -> Completion {
    var secrets: [String: String] = [:]
    var result: SendResult
    do {
      secrets = try delivery.outbox.unseal(sealedSecrets)
      let wording: Wording =
        message.isEvent
        ? try Wording(event: EventBody(json: message.values))
        : try delivery.texts.wording(
          of: message.textKind, values: message.values.merging(secrets.json), for: recipient)
      let outgoing = OutgoingMessage(
        message: message, recipient: recipient, wording: wording, attempt: attempt,
        validFor: validFor, code: secrets.code)
      result = try provider.send(outgoing)
      if case .sent = result { delivery.sentLog?.record(outgoing, secrets: secrets) }
    } catch {
      result = error.mayPass ? .down("\(error)") : .permanent("\(error)")
    }
    // A spam filter may quote the link that it disliked, and a gateway the whole request.
    let tokens: [Secret] = secrets.tokens + [Secret(tokenIn: recipient.unsubscribeLink ?? "")]
    let link: [Secret] = recipient.particulars[Template.linkName].string.map { [Secret($0)] } ?? []
    return Completion(claim: self, result: result.redacting(link + tokens + provider.credentials))
  }
}

/// A claim that a sending thread is done with.
struct Completion: Sendable {
  let claim: Claim
  /// Nil if it was handed back untried.
  var result: SendResult?

  var answer: String { result?.answer ?? "" }
  /// The answer without the recipient's address, for records that remain after they are purged.
  var impersonalAnswer: String { claim.message.hiding(claim.recipient.address, in: answer) }

  /// Whether the messages behind this one would fare no better.
  var stopsRoute: Bool {
    if case .undeliverable = result { return claim.message.channel == .webhook }
    return result?.pausesRoute == true
  }
}

extension QueuedMessage {
  func hiding(_ address: String, in answer: String) -> String {
    channel == .webhook ? answer : answer.replacing(address, with: "[recipient]")
  }
}

extension [String: String] {
  /// The one-time code among a message's secrets.
  var code: Secret? { self["code"].map { Secret($0) } }

  var tokens: [Secret] { values.map(Secret.init(tokenIn:)) }
}

extension Secret {
  /// A link's token, or the whole of a code.
  fileprivate init(tokenIn text: String) { self.init(text.cut(at: "=")?.after ?? text) }
}
