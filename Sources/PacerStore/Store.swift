import PacerSystem
import PacerTime

/// One thread's way into the SQLite file. Another thread opens its own from `location`.
package final class Store {
  package let location: StoreLocation
  /// How long the last write held the lock.
  package private(set) var lastLockMicroseconds: Int = 0
  let connection: Connection
  private let presence: FileLock
  private var checkpointer: Checkpointer = Checkpointer()

  init(location: StoreLocation, connection: Connection, presence: FileLock) {
    self.location = location
    self.connection = connection
    self.presence = presence
  }

  /// Never waits for a writer, and never blocks one.
  package func read<Value>(_ body: (Transaction) throws -> Value) throws -> Value {
    try connection.transaction("BEGIN") { try body(begin()) }
  }

  /// All of `body` is on disk when this returns, and none of it if this throws.
  @discardableResult
  package func write<Value>(_ body: (Transaction) throws -> Value) throws -> Value {
    var held: Stopwatch = Stopwatch()
    let value: Value = try connection.transaction("BEGIN IMMEDIATE") {
      held = Stopwatch()
      return try body(begin())
    }
    lastLockMicroseconds = held.elapsedMicroseconds
    checkpointer.checkpointIfDue(connection)
    return value
  }

  /// Changes whenever another connection commits.
  package func foreignCommitMark() throws -> Int {
    try Transaction(connection: connection, now: .earliest).count("PRAGMA data_version")
  }

  /// Returns whether the whole write-ahead log was moved into the database.
  @discardableResult
  package func checkpoint() throws -> Bool { try checkpointer.checkpoint(connection) }

  /// The app's connections never checkpoint, so their writes pile up while Pacer has none.
  package func checkpointIfLogIsLarge() throws {
    if location.walBytes > Checkpointer.walSizeLimit { try checkpoint() }
  }

  private func begin() throws -> Transaction {
    let db: Transaction = Transaction(connection: connection, now: .earliest)
    try Migrations.refuseNewer(db.get(.format) ?? 0, path: location.path)
    return Transaction(connection: connection, now: try db.get(.fakeNow) ?? location.clock.now)
  }
}

extension Connection {
  func transaction<Value>(_ begin: SQL, _ body: () throws -> Value) throws -> Value {
    try query(begin)
    do {
      let value: Value = try body()
      try query("COMMIT")
      return value
    } catch {
      // After a full disk or an I/O error, SQLite has already rolled back.
      if isInTransaction { try query("ROLLBACK") }
      throw error
    }
  }
}
