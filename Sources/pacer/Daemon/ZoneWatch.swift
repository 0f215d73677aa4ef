import PacerSystem
import PacerTime

/// The zone data and the machine's zone that the daemon's scheduler was built from.
struct ZoneWatch {
  private var edition: ZoneEdition
  private var localZone: String = ZoneChoice.localMark
  /// Nil until a check has gone through.
  private var folders: ZoneFolders?
  private var sinceGlance: Stopwatch = .init()
  private var sinceCheck: Stopwatch = .init()

  /// A file that is edited in place is found only by the slower, whole check.
  private static let intervals: (glance: Span, check: Span) = (.seconds(5), .minutes(10))

  init() throws { edition = try ZoneDatabase.editionInUse() }

  mutating func isDue() -> Bool {
    guard sinceGlance.elapsed >= Self.intervals.glance else { return false }
    sinceGlance = Stopwatch()
    return folders?.haveChanged != false || ZoneChoice.localMark != localZone
      || sinceCheck.elapsed >= Self.intervals.check
  }

  /// Schedules are read again from the job files in memory: edits on disk wait for a reload.
  mutating func follow(with schedulers: SchedulerSet) throws {
    (sinceCheck, folders) = (Stopwatch(), nil)
    // Noted first, so that a change during the check is seen at the next glance.
    let before = try ZoneFolders()
    try reconfigureIfChanged(schedulers)
    folders = before
  }

  private mutating func reconfigureIfChanged(_ schedulers: SchedulerSet) throws {
    let local: String = ZoneChoice.localMark
    guard try ZoneDatabase.editionOnDisk() != edition || local != localZone else { return }
    ZoneDatabase.forgetCached()
    let next: ZoneEdition = try ZoneDatabase.editionInUse()
    try schedulers.reconfigure(to: schedulers.current.get().configuration, isNew: false)
    (edition, localZone) = (next, local)
    schedulers.store.log.info("the zone data has changed", ["edition": next.rawValue])
  }
}
