import Glibc
import PacerSystem
import PacerTime

/// Where a store and the files beside it are, and how to open it.
package struct StoreLocation: Sendable {
  package let path: String
  /// The time, unless the store holds a fake clock.
  package let clock: any WallClock
  /// How far the clock may be ahead of the store's last known time before all work is held.
  package var longestJump: Span = ClockState.usualLongestJump
  /// A copy that will be deleted: it needs no durability, and must reach no other file.
  var isThrowaway: Bool = false
  /// Set in an open store's own location, for the further connections of its process.
  var gate: WriteGate?

  package init(path: String, clock: any WallClock = SystemClock()) {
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

  /// Opens an existing store.
  package func open(ifOlder policy: OlderFormat = .refuse) throws -> Store {
    try gate?.identity.confirmNames()
    guard Files.exists(path) else {
      throw Failure.input(
        "there is no store at \(path)",
        remedy: "Check --db, or create one with 'pacer init --db \(path)'.")
    }
    // A mistaken path must leave no lock file behind, so a first lock waits for the check.
    let earlyPresence: FileLock? = Files.exists(lockPath) ? try announcePresence() : nil
    let (connection, format): (Connection, Int?) = try inspect()
    guard let format else {
      throw Failure.input(
        "\(path) is not a Pacer store",
        remedy: "Check --db, or add Pacer to this file with 'pacer init --db \(path)'.")
    }
    guard format == Migrations.latest || policy != .refuse else {
      throw Failure.input(
        "\(path) has the older store format \(format)", remedy: "Upgrade it with 'pacer init'.")
    }
    if policy == .upgrade { try connection.useWriteAheadLog() }
    let store: Store = try Store(
      location: self, connection: connection, presence: earlyPresence ?? announcePresence())
    if format < Migrations.latest, policy == .upgrade {
      try store.atLastKnownTime { try store.write(Migrations.apply) }
    }
    return store
  }

  /// Creates the store, adds Pacer to the app's SQLite file, or upgrades the store that is there.
  package func initialise(sandbox: Bool) throws -> (store: Store, isNew: Bool) {
    if !Files.exists(path) {
      // SQLite would create it readable by everyone. Its sidecar files copy this mode.
      let file: Descriptor = try Descriptor(path: path, flags: O_WRONLY | O_CREAT)
      guard fchmod(file.number, 0o660) == 0 else { throw Failure.system("cannot protect \(path)") }
    }
    let (connection, _): (Connection, Int?) = try inspect()
    let presence: FileLock = try announcePresence()
    try connection.useWriteAheadLog()
    let db: Transaction = Transaction(connection: connection, now: clock.now)
    let isNew: Bool = try connection.transaction("BEGIN IMMEDIATE") {
      let isNew: Bool = try db.storedFormat() == nil
      try Migrations.apply(to: db)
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

  package func hasOlderFormat() throws -> Bool {
    try Files.exists(path) && inspect().format ?? .max < Migrations.latest
  }

  package func isDemo() throws -> Bool {
    let (connection, format): (Connection, Int?) = try inspect()
    return try format != nil
      && Transaction(connection: connection, now: .earliest).get(.isDemo) == true
  }

  /// Runs `body` while no Pacer process has the store open, or can open it.
  package func whileAlone<Value>(_ body: () throws -> Value) throws -> Value {
    guard let lock = try FileLock(path: lockPath, exclusive: true) else {
      throw Failure.work("another pacer process has \(path) open", remedy: "Stop it first.")
    }
    return try withExtendedLifetime(lock, body)
  }

  private func inspect() throws -> (Connection, format: Int?) {
    guard Files.status(of: path)?.isFolder != true else {
      throw Failure.input("\(path) is a folder", remedy: "Give --db a file, such as pacer.db.")
    }
    do {
      let connection: Connection = try Connection(path: path)
      if isThrowaway { try connection.confine() }
      let format: Int? = try Transaction(connection: connection, now: clock.now).storedFormat()
      try Migrations.refuseNewer(format ?? 0, path: path)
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
    let db: Transaction = Transaction(connection: self, now: .earliest)
    guard try db.value("PRAGMA journal_mode = WAL") == "wal" else {
      throw Failure.input(
        "\(path) cannot use a write-ahead log", remedy: "Keep the store on a local disk.")
    }
  }
}
