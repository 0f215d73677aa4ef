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
  func runBatch() throws { try store.write { _ in } }
}

extension Store {
  /// Records an admin's confirmation that the clock is right. Work that was put off while a clock
  /// ran ahead is timed again from now; `rewind` does that for work outside the engine. Returns
  /// false if there was nothing to confirm.
  package func acceptClock(by actor: Actor, rewind: (Transaction) throws -> Void = { _ in }) throws
    -> Bool
  {
    try writeDespiteHold { db in
      let clock: ClockState = try clockState(in: db)
      let schedules: Int = try db.jobStates.rewind()
      let wasInDoubt: Bool = clock.hold != nil || clock.lead < .zero || schedules > 0
      guard wasInDoubt else { return false }
      if clock.lastKnown != nil { try db.trustClock() }
      try db.runs.rewind()
      try db.jobHealth.rewind()
      try db.ruleStates.rewind()
      try rewind(db)
      try db.audit.record(
        "clock.accept", on: "clock", by: actor, before: ["last_known_at": clock.lastKnown],
        after: ["last_known_at": db.now])
      return true
    }
  }
}
