import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension MessageKind {
  /// Its values are the request's body, and it has no text.
  static let event: MessageKind = .init("event")
  package static let webhookDisabled: MessageKind = .init(
    "webhook-disabled", isSecurity: true)
}

extension QueuedMessage {
  var isEvent: Bool { channel == .webhook && kind == MessageKind.event.name }
}

/// Sends events to the subscribers that choose them.
package struct Webhooks: Sendable {
  package static let job: JobName = "webhooks"

  let subscribers: [Subscriber]
  let outbox: Outbox

  package var fanOut: any DeadlineJob { FanOut(subscribers: subscribers, outbox: outbox) }

  /// Each subscriber's patterns that none of `types` matches.
  package func warnings(knowing types: [EventType]) -> [Failure] {
    subscribers.flatMap { subscriber in
      subscriber.patterns.filter { !types.contains(where: $0.matches) }.map { pattern in
        Failure.unknown("event", pattern.text, among: types.map(\.rawValue))
          .at("[Subscriber \(subscriber.name)] Events")
      }
    }
  }

  package func subscriber(named name: String) throws -> Subscriber {
    if let match = subscribers.first(where: { $0.name == name.lowercased() }) { return match }
    guard subscribers.isEmpty else {
      throw Failure.unknown("subscriber", name, among: subscribers.map(\.name))
    }
    throw Failure.input(
      "there is no subscriber \(name.quoted)", remedy: "Add a [Subscriber NAME] section.")
  }

  /// Returns whether it was disabled.
  package func enable(_ subscriber: Subscriber, by actor: Actor, in db: Transaction) throws -> Bool
  {
    guard try db.subscribers.enable(subscriber.route) else { return false }
    try db.audit.record("webhook.enable", on: subscriber.name, by: actor)
    return true
  }

  package func disabled(in db: Transaction) throws -> [Subscriber] {
    let routes: [Route] = try db.subscribers.disabledRoutes()
    return subscribers.filter { routes.contains($0.route) }
  }

  /// Moves every cursor to the latest event, so that events copied into the store are not sent.
  package static func skipToLatest(in db: Transaction) throws {
    try db.run("UPDATE pacer_subscribers SET last_event = \(try db.events.latest())")
  }

  /// Each subscriber's state and backlog.
  package func report(in db: Transaction) throws -> [SubscriberReport] {
    let disabled: [Route] = try db.subscribers.disabledRoutes()
    return try subscribers.map { subscriber in
      let route: Route = subscriber.route
      let outage: (Instant, String)? = try db.first(
        "SELECT probe_at, reason FROM pacer_outbox_outages WHERE route = \(route)")
      let state: String =
        disabled.contains(route) ? "disabled" : outage == nil ? "active" : "paused"
      return SubscriberReport(
        name: subscriber.name, state: state, backlog: try backlog(of: subscriber, in: db),
        dead: try db.count(
          "SELECT count(*) FROM pacer_outbox WHERE state = 'dead' AND route = \(route)"),
        events: subscriber.patterns.map(\.text), url: subscriber.shownURL,
        publicOnly: subscriber.reach == .publicOnly, probeAt: outage?.0, reason: outage?.1)
    }
  }

  /// The events that it wants and has not had: those in the outbox, and those past its cursor.
  private func backlog(of subscriber: Subscriber, in db: Transaction) throws -> Int {
    let queued: Int = try db.count(
      "SELECT count(*) FROM pacer_outbox WHERE finished_at IS NULL AND route = \(subscriber.route)")
    guard !subscriber.patterns.isEmpty, let cursor = try db.subscribers.cursor(of: subscriber.route)
    else { return queued }
    let wanted: SQL = subscriber.patterns.map { pattern -> SQL in "type GLOB \(pattern.text)" }
      .joined(by: " OR ")
    return try queued
      + db.count("SELECT count(*) FROM pacer_events WHERE id > \(cursor) AND (\(wanted))")
  }
}

package struct SubscriberReport: Record {
  package let name: String
  package let state: String
  package let backlog: Int
  package let dead: Int
  package let events: [String]
  package let url: String
  let publicOnly: Bool
  let probeAt: Instant?
  package let reason: String?
}
