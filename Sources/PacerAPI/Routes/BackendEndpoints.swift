import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerSystem

/// What the inbox tables and views offer, for a backend that has only its key.
enum BackendEndpoints {
  static let all: [Endpoint] = [
    Endpoint(
      "sendMessage", .post, "/v1/messages", "Send a message of the app's own", access: .service,
      body: [
        .text("member", "The id of whom it is for"),
        .text("address", "An email or a phone, in place of the member's own"),
        .text("channel", "email, sms, whatsapp or push; by default what the member prefers"),
        .text("kind", "Your name for this sort of message, such as order-status"),
        .text("subject", "One line of plain text"), .text("body", "Plain text"),
        Parameter("data", [String: JSON].schema, "Without a body: values for KIND.message"),
        Parameter("urgent", .boolean, "Send it during quiet hours too"),
        .time("send_at", "At once by default"), .time("expires_at", "From then on it is dropped"),
        .text("dedup_key", "A second one of this kind and key to this recipient is dropped"),
      ], status: 202, traits: .idempotent, handler: send),
    RunEndpoints.adding("requestTask", at: "/v1/tasks", for: .service),
    HistoryEndpoints.events("readEvents", at: "/v1/events", for: .service),
  ]

  private static func send(_ exchange: Exchange) throws -> Repeatable<QueuedMessages> {
    let member: MemberKey? = try exchange.memberKey(in: "member")
    return try exchange.write { scope in
      if let member { try exchange.authority.require(.use, on: member, in: scope) }
      return QueuedMessages(
        messages: try scope.messageInbox.apply(
          InboxEntry(fields: exchange.fields(), now: scope.now)))
    }
  }
}

private struct QueuedMessages: Record {
  /// One for each destination. None if it was a repeat.
  let messages: [MessageKey]
}
