import PacerStore
import PacerTime

/// Begins a backfill each time that the zone data changes, to move the local deadlines.
package final class ZoneShift: Activity {
  package let name: JobName = "(time zones)"
  package var mayStart: Bool = true
  private let edition: ZoneEdition
  private let backfill: Backfill
  private let runner: BackfillRunner
  private let store: Store
  /// Each process stores its edition only once. Otherwise two processes with different zone data
  /// would overwrite each other's edition, and restart the backfill, for ever.
  private var hasProposed: Bool = false

  /// `step` moves the deadlines of one row of `subjects`.
  package init(over subjects: SQL, on store: Store, step: @escaping BackfillRunner.Step) throws {
    edition = try ZoneDatabase.editionInUse()
    self.store = store
    backfill = Backfill("zone", over: subjects, format: nil)
    runner = BackfillRunner(backfill, on: store, step: step) { [edition] in
      store.log.info("local deadlines follow the zone data", ["edition": edition.rawValue])
    }
  }

  /// For a new store, which has no deadline to move.
  package static func startAfresh(in db: Transaction) throws {
    try db.set(.zoneEdition, to: ZoneDatabase.editionInUse())
  }

  package func nextDue(in db: Transaction) throws -> Instant? {
    guard mayStart else { return nil }
    guard try db.get(.zoneEdition) == edition else { return hasProposed ? nil : db.now }
    hasProposed = true
    return try runner.nextDue(in: db)
  }

  package func runBatch() throws {
    if !hasProposed {
      try store.write { db in
        guard try db.get(.zoneEdition) != edition else { return }
        try db.set(.zoneEdition, to: edition)
        try backfill.begin(in: db)
      }
      hasProposed = true
    }
    try runner.runBatch()
  }
}

extension ZoneEdition: Storable {}

extension Meta<ZoneEdition> {
  fileprivate static var zoneEdition: Meta { Meta("zone_edition") }
}
