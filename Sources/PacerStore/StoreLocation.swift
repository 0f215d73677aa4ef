import Glibc
import PacerSystem
import PacerTime

/// Where a store and the files beside it are, and how to open it.
package struct StoreLocation: Sendable {
  package let path: String
  /// The time, unless the store holds a fake clock.
  package let clock: any WallClock
  package let migrations: Migrations
  /// Where work on this store is logged and counted.
  package var log: Log = .init()
  package let metrics: Metrics = .init()
  /// How far the clock may be ahead of the store's last known time before all work is held.
  package var longestJump: Span = ClockState.usualLongestJump
  /// A copy that will be deleted: it needs no durability, and must reach no other file.
  var isThrowaway: Bool = false
  /// Set in an open store's own location, for the further connections of its process.
  var gate: WriteGate?

  package init(path: String, migrations: Migrations, clock: any WallClock = SystemClock()) {
    self.migrations = migrations
    self.path = path
    self.clock = clock
  }

  /// SQLite keeps its log beside the real file, not beside a link to it. So does Pacer.
  package func sidecar(_ suffix: String) -> String { Files.resolved(path) + suffix }

  package var walPath: String { sidecar("-wal") }
  package var walBytes: Int { Files.status(of: walPath)?.size ?? 0 }
  var lockPath: String { sidecar("-lock") }

  /// What opening does with a store of an older format.
  package enum OlderFormat {
    case refuse, upgrade
    /// For work that needs nothing of any later format.
    case accept
  }

  /// Opens an existing store. `beforeUpgrade` may throw to leave an older one as it is.
  package func open(ifOlder policy: OlderFormat = .refuse, beforeUpgrade: () throws -> Void = {})
    throws -> Store
  {
    try gate?.identity.confirmNames()
    guard !Files.isOutOfReach(path) else {
      throw Failure.input(
        "cannot open \(path): permission denied",
        remedy: "Run this as the store's user, as with 'sudo -u pacer', or join its group.")
    }
    guard Files.exists(path) else {
      throw Failure.input(
        "there is no store at \(path)",
        remedy: "Check --db, or create one with 'pacer init --db \(path)'.")
    }
    // Locking creates the lock file. If there is none yet, check first that this is a store, so
    // that a mistaken path leaves no file behind.
    let earlyPresence: FileLock? = Files.exists(lockPath) ? try announcePresence() : nil
    let (connection, format): (Connection, Int?) = try inspect()
    guard let format else {
      try refuseRemains(in: Transaction(connection: connection, now: .earliest))
      throw Failure.input(
        "\(path) is not a Pacer store",
        remedy: "Check --db, or add Pacer to this file with 'pacer init --db \(path)'.")
    }
    guard format == migrations.latest || policy != .refuse else {
      throw Failure.input(
        "\(path) has the older store format \(format)", remedy: "Upgrade it with 'pacer init'.")
    }
    let isUpgrade: Bool = format < migrations.latest && policy == .upgrade
    if isUpgrade { try beforeUpgrade() }
    if policy == .upgrade { try connection.useWriteAheadLog() }
    let store = try Store(
      location: self, connection: connection, presence: earlyPresence ?? announcePresence())
    if isUpgrade {
      try store.atLastKnownTime { try store.write(migrations.apply) }
    }
    return store
  }

  /// Creates the store, adds Pacer to the app's SQLite file, or upgrades the store that is there.
  package func initialise(sandbox: Bool) throws -> (store: Store, isNew: Bool) {
    if !Files.exists(path) {
      // SQLite would create it readable by everyone. Its sidecar files copy this mode.
      let file = try Descriptor(path: path, flags: O_WRONLY | O_CREAT)
      guard fchmod(file.number, 0o660) == 0 else { throw Failure.system("cannot protect \(path)") }
    }
    let (connection, _): (Connection, Int?) = try inspect()
    let presence: FileLock = try announcePresence()
    try connection.useWriteAheadLog()
    let db = Transaction(connection: connection, now: clock.now)
    let isNew: Bool = try connection.transaction("BEGIN IMMEDIATE") {
      let isNew: Bool = try db.storedFormat() == nil
      if isNew { try refuseRemains(in: db) }
      try migrations.apply(to: db)
      if isNew { try db.set(.isSandbox, to: sandbox) }
      if isNew && !sandbox { try db.trustClock() }
      guard try !sandbox || db.get(.isSandbox) == true else {
        throw Failure.input(
          "\(path) is a live store, and cannot become a sandbox",
          remedy: "Give --db a new path for the sandbox.")
      }
      return isNew
    }
    return (try Store(location: self, connection: connection, presence: presence), isNew)
  }

  /// Makes again what has been dropped of Pacer's. Returns the tables, which are now as new.
  package func repair(sandbox: Bool) throws -> [String] {
    guard Files.exists(path) else { return [] }
    return try whileAlone {
      let (connection, format): (Connection, Int?) = try inspect()
      let db = Transaction(connection: connection, now: clock.now)
      return try connection.transaction("BEGIN IMMEDIATE") {
        let lost: [String] = try StoreSchema(migrations, format: format).rebuild(in: db)
        guard format == nil else { return lost }
        try db.set(.isSandbox, to: sandbox)
        if !sandbox { try db.trustClock() }
        return lost
      }
    }
  }

  private func refuseRemains(in db: Transaction) throws {
    let hasRemains: Bool = try db.exists(
      """
      SELECT 1 FROM sqlite_schema
      WHERE name IN ('pacer_meta', 'pacer_members', 'pacer_view_members')
      """)
    guard hasRemains, try db.storedFormat() == nil else { return }
    throw Failure.input(
      "Pacer's tables were dropped from \(path)", remedy: Failure.droppedTablesRemedy)
  }

  package func hasOlderFormat() throws -> Bool {
    try Files.exists(path) && inspect().format ?? .max < migrations.latest
  }

  package func isDemo() throws -> Bool {
    let (connection, format): (Connection, Int?) = try inspect()
    return try format != nil
      && Transaction(connection: connection, now: .earliest).get(.isDemo) == true
  }

  /// Runs `body` while no Pacer process has the store open, or can open it.
  package func whileAlone<Value>(_ body: () throws -> Value) throws -> Value {
    try withExtendedLifetime(soleLock(), body)
  }

  /// Opens a store of any known format. No other Pacer process can open it while this one lives.
  package func openAlone(orElse remedy: String? = nil) throws -> Store {
    _ = try open(ifOlder: .accept)
    return try Store(location: self, connection: inspect().0, presence: soleLock(orElse: remedy))
  }

  private func soleLock(orElse remedy: String? = nil) throws -> FileLock {
    guard let lock = try FileLock(path: lockPath, exclusive: true) else {
      throw Failure.work(
        "another pacer process has \(path) open", remedy: remedy ?? "Stop it first.")
    }
    return lock
  }

  private func inspect() throws -> (Connection, format: Int?) {
    guard Files.status(of: path)?.isFolder != true else {
      throw Failure.input("\(path) is a folder", remedy: "Give --db a file, such as pacer.db.")
    }
    do {
      let connection = try Connection(path: path)
      connection.log = log
      if isThrowaway { try connection.confine() }
      let format: Int? = try Transaction(connection: connection, now: clock.now).storedFormat()
      try migrations.refuseNewer(format ?? 0, path: path)
      return (connection, format)
    } catch let error as StoreError where error.isBadFile {
      throw Failure.input(error.description)
    }
  }

  /// Every open store shares this lock, so that a restore can tell when it is alone.
  private func announcePresence() throws -> FileLock {
    guard let lock = try FileLock(path: lockPath, exclusive: false) else {
      throw Failure.work("\(path) is being restored", remedy: "Try again when that has finished.")
    }
    return lock
  }
}

extension Transaction {
  func storedFormat() throws -> Int? {
    try exists("SELECT 1 FROM sqlite_schema WHERE name = 'pacer_meta'") ? get(.format) : nil
  }
}

extension Connection {
  func useWriteAheadLog() throws {
    let db = Transaction(connection: self, now: .earliest)
    guard try db.value("PRAGMA journal_mode = WAL") == "wal" else {
      throw Failure.input(
        "\(path) cannot use a write-ahead log", remedy: "Keep the store on a local disk.")
    }
  }
}
