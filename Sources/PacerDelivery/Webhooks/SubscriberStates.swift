import PacerEngine
import PacerStore

/// How far each subscriber has got through the events, and whether its endpoint is disabled.
struct SubscriberStates {
  fileprivate let db: Transaction

  /// The last event that was considered; nil for a subscriber that is new to the store.
  func cursor(of route: Route) throws -> EventKey? {
    try db.value("SELECT last_event FROM pacer_subscribers WHERE route = \(route)")
  }

  /// A new subscriber is not sent the past.
  func enrol(_ route: Route) throws {
    try db.run(
      """
      INSERT INTO pacer_subscribers (route, last_event) VALUES (\(route), \(try db.events.latest()))
      ON CONFLICT DO NOTHING
      """)
  }

  func advance(_ route: Route, to event: EventKey) throws {
    try db.run("UPDATE pacer_subscribers SET last_event = \(event) WHERE route = \(route)")
  }

  func disabledRoutes() throws -> [Route] {
    try db.all("SELECT route FROM pacer_subscribers WHERE disabled_at IS NOT NULL")
  }

  /// Returns whether it was enabled until now.
  func disable(_ route: Route) throws -> Bool {
    try enrol(route)
    return try db.run(
      """
      UPDATE pacer_subscribers SET disabled_at = \(db.now)
      WHERE route = \(route) AND disabled_at IS NULL
      """) > 0
  }

  /// Returns whether it was disabled. What has waited meanwhile gets its full time for retries.
  func enable(_ route: Route) throws -> Bool {
    let changed: Int = try db.run(
      """
      UPDATE pacer_subscribers SET disabled_at = NULL
      WHERE route = \(route) AND disabled_at IS NOT NULL
      """)
    guard changed > 0 else { return false }
    try db.run(
      "UPDATE pacer_outbox SET retry_until = NULL WHERE state = 'waiting' AND route = \(route)")
    return true
  }
}

extension Transaction {
  var subscribers: SubscriberStates { SubscriberStates(db: self) }
}
