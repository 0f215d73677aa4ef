import PacerSystem
import PacerTime

/// Posts to one subscriber, in its format.
struct SubscriberProvider: Provider {
  let subscriber: Subscriber
  let client: HTTPClient

  /// Answers about the endpoint as a whole, which every other event would get too.
  private static let outageStatuses: Set<Int> = [401, 403, 429, 502, 503, 504]
  private static let gone: Int = 410
  private static let quotedBytes: Int = 200

  var credentials: [Secret] { subscriber.credentials }

  func send(_ outgoing: OutgoingMessage) throws -> SendResult {
    let message: QueuedMessage = outgoing.message
    let isChat: Bool = subscriber.format == .slack
    let body: [UInt8] = (isChat ? Self.chat(outgoing.wording) : Self.body(of: message)).text.bytes
    // The receiver compares the time with its own clock, so a sandbox's would not do.
    let headers: [String: String] =
      subscriber.secrets.isEmpty
      ? ["content-type": "application/json"]
      : WebhookSecret.headers(
        id: "msg_" + message.id, unixSeconds: SystemClock().now.unixSeconds, body: body,
        secrets: subscriber.secrets)
    let call = HTTPCall(
      url: subscriber.url, headers: subscriber.headers.joining(headers), body: body,
      timeoutSeconds: subscriber.timeout.secondsRoundedUp, reach: subscriber.reach)
    switch client.send(call) {
    case .success(let reply): return Self.result(of: reply)
    case .failure(let failure): return .down("\(failure)")
    }
  }

  private static func body(of message: QueuedMessage) -> JSON {
    message.isEvent
      ? message.values
      : ["type": "webhook.\(message.kind)", "timestamp": message.createdAt, "data": message.values]
  }

  /// Plain text, in which a job's output can make no link and call nobody.
  private static func chat(_ wording: Wording) -> JSON {
    var text: String = "\(wording.subject)\n\n\(wording.body.nonEmpty ?? wording.short)"
    for (plain, escaped) in [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")] {
      text = text.replacing(plain, with: escaped)
    }
    for crowd in ["all", "channel", "everyone", "here"] {
      text = text.replacing("@" + crowd, with: "@\u{200B}" + crowd)
    }
    return ["text": text, "mrkdwn": false, "unfurl_links": false]
  }

  private static func result(of reply: HTTPReply) -> SendResult {
    if reply.isSuccess { return .sent("HTTP \(reply.status)") }
    let text = String(decoding: reply.body.prefix(quotedBytes), as: UTF8.self)
    let answer: String = "HTTP \(reply.status) \(text)".onOneLine
    let wait: Span? = reply.requestedWait
    if reply.status == gone { return .undeliverable(answer) }
    return outageStatuses.contains(reply.status)
      ? .down(answer, after: wait) : .retry(answer, after: wait)
  }
}
