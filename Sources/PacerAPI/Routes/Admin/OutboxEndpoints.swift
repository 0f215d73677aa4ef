import PacerDelivery
import PacerFitness
import PacerStore
import PacerSystem

enum OutboxEndpoints {
  static let all: [Endpoint] = [
    Endpoint(
      "listMessages", .get, "/v1/admin/outbox", "Messages, newest first", access: .admin,
      query: Parameter.paging + [
        .member, .choice("state", MessageState.self, "Only this state"),
        .choice("channel", Channel.self, "Only this channel"), .text("kind", "Only this kind"),
      ], handler: list),
    Endpoint(
      "getMessage", .get, "/v1/admin/outbox/{message}", "A message, with each attempt",
      access: .admin
    ) {
      try message(for: $0)
    },
    Endpoint(
      "retryMessage", .post, "/v1/admin/outbox/{message}/retry",
      "Send a dead or waiting message now",
      access: .admin
    ) { exchange in
      let key: MessageKey = try exchange.named("message")
      try OutboxRepairs(exchange.store, by: exchange.actor).retry([key])
      return try message(for: exchange)
    },
    Endpoint(
      "resendMessage", .post, "/v1/admin/outbox/{message}/resend",
      "Send a finished message again; a link in it is made afresh", access: .admin, status: 201,
      traits: .idempotent
    ) { exchange in
      try exchange.write {
        try $0.deliveryDesk.resend(
          exchange.named("message"), by: exchange.actor, as: exchange.authority)
      }
    },
    Endpoint(
      "cancelMessage", .post, "/v1/admin/outbox/{message}/cancel", "Drop a dead or waiting message",
      access: .admin
    ) { exchange in
      let key: MessageKey = try exchange.named("message")
      try OutboxRepairs(exchange.store, by: exchange.actor).cancel([key])
      return try message(for: exchange)
    },
  ]

  private static func list(_ exchange: Exchange) throws -> Paged<MessageSummary> {
    let filter = MessageFilter(
      state: try exchange.value("state"), channel: try exchange.value("channel"),
      kind: try exchange.value("kind"), subject: try exchange.memberKey(in: "member"))
    return try exchange.page(by: \.id) { cursor, limit in
      try exchange.store.read { try $0.outbox.page(before: cursor, matching: filter, limit: limit) }
    }
  }

  private static func message(for exchange: Exchange) throws -> MessageDetail {
    try exchange.store.read { try $0.outbox.detail(of: exchange.named("message")) }
  }
}
