import PacerStore
import PacerSystem
import PacerTime

/// Keeps the last known time fresh on a store that nothing else writes to.
final class Timekeeper: Activity {
  let name: JobName = "(clock)"
  var mayStart: Bool = true
  private let store: Store

  init(store: Store) { self.store = store }

  func nextDue(in db: Transaction) throws -> Instant? {
    mayStart ? try store.clockState(in: db).refreshAt : nil
  }

  /// Any write notes the time once it is stale, so an empty one will do.
  func takeTurn() throws { try store.write { _ in } }
}

extension Store {
  /// An admin's word that the clock is right. Returns false if it was not in doubt.
  package func acceptClock(by actor: Actor) throws -> Bool {
    try writeDespiteHold { db in
      let clock: ClockState = try clockState(in: db)
      guard clock.hold != nil || clock.lead < .zero else { return false }
      try db.trustClock()
      try db.audit.record(
        "clock.accept", on: "clock", by: actor, before: ["last_known_at": clock.lastKnown],
        after: ["last_known_at": db.now])
      return true
    }
  }
}

extension JobDefinition {
  /// Until when a gap keeps this job from starting; nil if none does.
  package func endOfWait(in db: Transaction) throws -> Instant? {
    guard waitAfterGap > .zero, let gapEnd = try db.lastGapEnd() else { return nil }
    return gapEnd + waitAfterGap > db.now ? gapEnd + waitAfterGap : nil
  }
}
