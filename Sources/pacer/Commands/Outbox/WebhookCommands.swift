import PacerDelivery
import PacerStore
import PacerSystem

struct ListWebhooksCommand: Command {
  let manual: Manual = .init(
    name: "webhooks",
    summary: "List the subscribers to events, with their state and backlog",
    details: "Each is a [Subscriber NAME] section of the configuration.",
    examples: ["pacer webhooks"])

  private static let table: Table<SubscriberReport> = .init(
    [
      "name": \.name, "state": \.state, "backlog": \.backlog, "dead": \.dead, "events": \.events,
      "url": \.url, "reason": \.reason,
    ],
    whenEmpty: "There are no subscribers. Add a [Subscriber NAME] section to the configuration.")

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    try call.show(runtime.store.read(runtime.product.delivery.webhooks.report), as: Self.table)
  }
}

struct EnableWebhookCommand: Command {
  let manual: Manual = .init(
    name: "webhooks enable", operands: ["NAME"],
    summary: "Send again to a subscriber that answered 410 Gone",
    details: "It gets the events that it has missed.",
    examples: ["pacer webhooks enable billing"])

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let webhooks: Webhooks = runtime.product.delivery.webhooks
    let subscriber: Subscriber = try webhooks.subscriber(named: call.operands[0])
    let wasDisabled: Bool = try runtime.store.write {
      try webhooks.enable(subscriber, by: call.actor, in: $0)
    }
    try call.show(
      ["name": subscriber.name, "changed": wasDisabled] as JSON,
      orText: "\(subscriber.name) is \(wasDisabled ? "now" : "already") enabled.")
  }
}
