import PacerSystem
import PacerTime

/// The zone data and the machine's zone that the daemon's scheduler was built from.
struct ZoneWatch {
  private var edition: ZoneEdition
  private var localZone: String = ZoneChoice.localMark
  private var sinceCheck: Stopwatch = .init()

  private static let interval: Span = .seconds(10)

  init() throws { edition = try ZoneDatabase.editionInUse() }

  var isDue: Bool { sinceCheck.elapsed >= Self.interval }

  /// Schedules are read again from the job files in memory: edits on disk wait for a reload.
  mutating func follow(with schedulers: SchedulerSet) throws {
    sinceCheck = Stopwatch()
    let local: String = ZoneChoice.localMark
    guard try ZoneDatabase.editionOnDisk() != edition || local != localZone else { return }
    ZoneDatabase.forgetCached()
    let next: ZoneEdition = try ZoneDatabase.editionInUse()
    try schedulers.reconfigure(to: schedulers.current.get().configuration, isNew: false)
    (edition, localZone) = (next, local)
    schedulers.store.log.info("the zone data has changed", ["edition": next.rawValue])
  }
}
