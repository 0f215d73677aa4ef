import PacerStore
import PacerSystem
import PacerTime

/// Routes that are paused because their provider is down. Kept in the store, so that every
/// process leaves that provider alone.
struct Outages {
  fileprivate let db: Transaction

  /// So that a sign-in link does not wait long for a provider that is back.
  private static let longestPause: Span = .minutes(1)

  /// When one message may try the route again; nil if it is not paused.
  func probeTime(of route: Route) throws -> Instant? {
    try db.value("SELECT probe_at FROM pacer_outbox_outages WHERE route = \(route)")
  }

  func note(on route: Route, reason: String, atLeast wait: Span, delay: (_ failures: Int) -> Span)
    throws
  {
    // Attempts that were in flight together are one failure.
    if let probe = try probeTime(of: route), probe > db.now { return }
    let failures: Int =
      try db.count("SELECT failures FROM pacer_outbox_outages WHERE route = \(route)") + 1
    let probe: Instant = db.now + max(wait, min(delay(failures), Self.longestPause))
    try db.run(
      """
      INSERT INTO pacer_outbox_outages (route, began_at, probe_at, failures, reason)
      VALUES (\(route), \(db.now), \(probe), \(failures), \(reason))
      ON CONFLICT DO UPDATE
      SET probe_at = excluded.probe_at, failures = excluded.failures, reason = excluded.reason
      """)
    if failures == 1 { Log.warn("sending paused", ["route": route, "reason": reason]) }
  }

  func end(on route: Route) throws {
    guard try db.run("DELETE FROM pacer_outbox_outages WHERE route = \(route)") > 0 else { return }
    Log.info("sending resumed", ["route": route])
  }
}

extension Transaction {
  var outages: Outages { Outages(db: self) }
}
