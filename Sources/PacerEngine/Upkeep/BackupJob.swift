import PacerStore
import PacerSystem
import PacerTime

/// Adds a checked copy of the store to the backup folder, and only then thins out the older ones.
package struct BackupJob: Action {
  package static let name: JobName = "backup"

  private let settings: BackupSettings

  package init(_ settings: BackupSettings) { self.settings = settings }

  package func perform(_ attempt: Attempt) throws -> Outcome {
    let store: Store = try attempt.location.open()
    do {
      return try backUp(store, during: attempt)
    } catch  where error.mayPass && (error as? StoreError)?.isBusy != true && !Descriptor.areScarce
    {
      // A copy that does not fit would fill the disk again at each try, and admins must hear of it.
      return .failure("\(error)")
    }
  }

  private func backUp(_ store: Store, during attempt: Attempt) throws -> Outcome {
    let (now, isSandbox): (Instant, Bool) = try store.read {
      ($0.now, try $0.get(.isSandbox) == true)
    }
    // A sandbox that shares the live settings must not thin out the live backups.
    let shelf: Shelf = Shelf(
      folder: settings.folder(for: store.location),
      prefix: Files.name(of: store.location.sidecar(isSandbox ? "-sandbox-" : "-")))
    if !Files.exists(shelf.folder) {
      try Files.makeFolder(shelf.folder)
      try Files.giveIfRoot(shelf.folder, toOwnerOf: Files.status(of: store.location.path))
    }
    var time: Instant = now
    while Files.isTaken(shelf.path(for: time)) { time = time + .seconds(1) }
    let size: Int = try store.backUp(to: shelf.path(for: time), checkStop: attempt.checkStop)
    try store.write { try $0.set(.lastBackup, to: now) }
    // Copies dated in the future, by a clock that was wrong, must not crowd out this one.
    let times: [Instant] = try shelf.times().filter { $0 <= time }
    let surplus: Set<Instant> = Set(times).subtracting(settings.worthKeeping(among: times))
    for old in surplus { try Files.remove(shelf.path(for: old)) }
    return .success(
      "wrote \(shelf.path(for: time)) (\(size.asFileSize)), removed \(surplus.count) older")
  }

  /// A copy shows the run that made it as unfinished, which after a restore is no crash to report.
  package static func closeOwnRun(in db: Transaction) throws {
    try db.run(
      """
      UPDATE pacer_runs SET state = 'cancelled', finished_at = \(db.now), owner = NULL,
        result = 'the store was restored to a moment during this run'
      WHERE job = \(name) AND state = 'running'
      """)
  }
}

/// One store's scheduled backups. Files with any other name are never touched.
private struct Shelf {
  let folder: String
  let prefix: String

  private static let suffix: String = ".db"

  func path(for time: Instant) -> String { "\(folder)/\(prefix)\(time.forFileName)\(Self.suffix)" }

  func times() throws -> [Instant] {
    try Files.names(in: folder).filter { $0.hasPrefix(prefix) && $0.hasSuffix(Self.suffix) }
      .compactMap { Instant(fileName: $0.dropFirst(prefix.count).dropLast(Self.suffix.count)) }
  }
}
