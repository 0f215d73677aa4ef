import CSQLite
import PacerSystem
import PacerTime

/// A sandbox copy of a store, with its clock standing at the original's time. It lies beside the
/// original, so that personal data stays on the same volume, and goes when this is released.
package final class ThrowawayCopy {
  package let store: Store
  private let temporary: TemporaryDatabase

  /// Writers carry on meanwhile. `checkStop` may throw to abandon it.
  package init(of original: Store, log: Log, checkStop: () throws -> Void) throws {
    let folder: String = Files.folder(of: Files.resolved(original.location.path))
    try Self.requireRoom(for: original.location, in: folder)
    temporary = try TemporaryDatabase(
      of: original.connection, in: folder, isChecked: false, isAlive: original.isAlive,
      checkStop: checkStop)
    var location = StoreLocation(
      path: temporary.path, migrations: original.location.migrations, clock: original.location.clock
    )
    location.log = log
    location.isThrowaway = true
    store = try location.open(ifOlder: .upgrade)
    try store.writeDespiteHold { db in
      try db.trustClock()
      try db.set(.lastKnown, to: nil)
      try db.set(.isSandbox, to: true)
      try db.set(.fakeNow, to: db.now)
    }
  }

  /// Writes it out as a store of its own, with nothing left in it of what was deleted.
  package func keep(as path: String) throws {
    try store.write { try $0.set(.identity, to: Random.bytes(16).hex) }
    let kept = try TemporaryDatabase(in: Files.folder(of: path), isAlive: store.isAlive)
    try withExtendedLifetime(kept) {
      try temporary.connect(calling: "the copy").query("VACUUM INTO \(Files.resolved(kept.path))")
      try kept.connect(calling: path).useWriteAheadLog()
      try Files.setPermissions(0o660, of: kept.path)
      try Descriptor(reading: kept.path).flushToDisk()
      try Files.addName(path, to: kept.path)
    }
  }

  /// The copy must never take the space that the app needs.
  private static func requireRoom(for location: StoreLocation, in folder: String) throws {
    let needed: Int = 2 * ((Files.status(of: location.path)?.size ?? 0) + location.walBytes)
    guard try Files.freeBytes(at: folder) >= needed else {
      throw Failure.work(
        "there is no room in \(folder) for a copy of the store",
        remedy: "Make \(needed.asFileSize) free, or restore a backup elsewhere and use that.")
    }
  }
}

extension Connection {
  func confine() throws {
    try execute(script: "PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF")
    sqlite3_limit(handle, SQLITE_LIMIT_ATTACHED, 0)
  }
}
