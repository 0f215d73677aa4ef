import PacerStore
import PacerSystem
import PacerTime

/// Routes that are paused because their provider is down or has asked for a wait. Kept in the
/// store, so that every process leaves that provider alone.
struct Outages {
  fileprivate let db: Transaction

  /// So that a sign-in link does not wait long for a provider that is back.
  private static let longestPause: Span = .minutes(1)

  /// When one message may try the route again; nil if it is not paused.
  func probeTime(of route: Route) throws -> Instant? {
    try db.value("SELECT probe_at FROM pacer_outbox_outages WHERE route = \(route)")
  }

  func note(on route: Route, reason: String, asked wait: Span, delay: (_ failures: Int) -> Span)
    throws
  {
    // Attempts that were in flight together are one failure.
    if let probe = try probeTime(of: route), probe > db.now {
      return try honour(wait, on: route)
    }
    let failures: Int =
      try db.count("SELECT failures FROM pacer_outbox_outages WHERE route = \(route)") + 1
    let probe: Instant = db.now + (wait > .zero ? wait : min(delay(failures), Self.longestPause))
    try db.run(
      """
      INSERT INTO pacer_outbox_outages (route, began_at, probe_at, failures, reason)
      VALUES (\(route), \(db.now), \(probe), \(failures), \(reason))
      ON CONFLICT DO UPDATE
      SET probe_at = excluded.probe_at, failures = excluded.failures, reason = excluded.reason
      """)
    try honour(wait, on: route)
    if failures == 1 { db.log.warn("sending paused", ["route": route, "reason": reason]) }
  }

  /// A send that was already under way does not cut short a wait that the provider asked for.
  func end(on route: Route) throws {
    let ended: Int = try db.run(
      """
      DELETE FROM pacer_outbox_outages
      WHERE route = \(route) AND NOT (is_requested AND probe_at > \(db.now))
      """)
    if ended > 0 { db.log.info("sending resumed", ["route": route]) }
  }

  private func honour(_ wait: Span, on route: Route) throws {
    guard wait > .zero else { return }
    try db.run(
      """
      UPDATE pacer_outbox_outages SET is_requested = 1, probe_at = max(probe_at, \(db.now + wait))
      WHERE route = \(route)
      """)
  }
}

extension Transaction {
  var outages: Outages { Outages(db: self) }
}

extension SendResult {
  var requestedWait: Span? {
    switch self {
    case .retry(_, let wait), .down(_, let wait): wait
    default: nil
    }
  }

  /// A provider that asks for a wait would ask it of the next message too.
  var pausesRoute: Bool { if case .down = self { true } else { requestedWait != nil } }
}
