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
    let backups = BackupFolder(settings, at: store.location, isSandbox: isSandbox)
    let key: SealingKey? = try settings.key()
    if !Files.exists(backups.location) {
      try Files.makeFolder(backups.location)
      try Files.giveIfRoot(backups.location, toOwnerOf: Files.status(of: store.location.path))
    }
    var time: Instant = now
    while backups.paths(for: time).contains(where: Files.isTaken) { time = time + .seconds(1) }
    let path: String = backups.path(for: time, isSealed: key != nil)
    let size: Int = try store.backUp(to: path, sealedWith: key, checkStop: attempt.checkStop)
    try store.write { try $0.set(.lastBackup, to: now) }
    // Copies dated in the future, by a clock that was wrong, must not crowd out this one.
    let times: [Instant] = try backups.times().filter { $0 <= time }
    let surplus: Set<Instant> = Set(times).subtracting(settings.worthKeeping(among: times))
    for old in surplus.flatMap(backups.paths) { try Files.remove(old) }
    return .success(
      "wrote \(path) (\(size.asFileSize)), removed \(surplus.count) older")
  }

  /// How many of the scheduled backups are not encrypted.
  package func countClearCopies(at location: StoreLocation) throws -> Int {
    try [false, true].map { BackupFolder(settings, at: location, isSandbox: $0) }
      .filter { Files.exists($0.location) }
      .flatMap { backups in try backups.times().map { backups.path(for: $0, isSealed: false) } }
      .count(where: Files.exists)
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
private struct BackupFolder {
  let location: String
  let prefix: String

  init(_ settings: BackupSettings, at store: StoreLocation, isSandbox: Bool) {
    location = settings.folder(for: store)
    // A sandbox that shares the live settings must not thin out the live backups.
    prefix = Files.name(of: store.sidecar(isSandbox ? "-sandbox-" : "-"))
  }

  func path(for time: Instant, isSealed: Bool) -> String {
    "\(location)/\(prefix)\(time.forFileName).db\(isSealed ? ".enc" : "")"
  }

  func paths(for time: Instant) -> [String] { [false, true].map { path(for: time, isSealed: $0) } }

  func times() throws -> [Instant] {
    try Files.names(in: location).filter { $0.hasPrefix(prefix) }.compactMap { name in
      let time: Instant? = Instant(fileName: name.dropFirst(prefix.count).prefix { $0 != "." })
      return time.flatMap { paths(for: $0).contains("\(location)/\(name)") ? $0 : nil }
    }
  }
}
