import PacerSystem
import PacerTime

/// One thread's way into the SQLite file. Another thread opens its own from `location`.
package final class Store {
  package private(set) var location: StoreLocation
  let connection: Connection
  private let presence: FileLock
  private var checkpointer: Checkpointer = Checkpointer()
  /// Fresher than the stored last known time, which is written only once an hour.
  private var lastTrusted: Instant = .earliest
  private var isAtLastKnownTime: Bool = false
  /// How long the latest commit held the write lock.
  private(set) var lastLockMicroseconds: Int = 0

  package static let lockTime: Histogram = Histogram(
    "pacer_write_lock_seconds", "How long each of this process's commits held the write lock.")

  init(location: StoreLocation, connection: Connection, presence: FileLock) {
    self.location = location
    self.connection = connection
    self.presence = presence
  }

  /// Never waits for a writer, and never blocks one.
  package func read<Value>(_ body: (Transaction) throws -> Value) throws -> Value {
    try connection.transaction("BEGIN") { try body(begin()) }
  }

  /// All of `body` is on disk when this returns, and none of it if this throws. It is refused
  /// while the clock is on hold, so that no writer can date anything by a wrong one.
  @discardableResult
  package func write<Value>(_ body: (Transaction) throws -> Value) throws -> Value {
    try writeDespiteHold { try body(checkingClock($0)) }
  }

  /// Lets `body` write during a hold, with time standing where it was last known to be right.
  package func atLastKnownTime<Value>(_ body: () throws -> Value) rethrows -> Value {
    let before: Bool = isAtLastKnownTime
    isAtLastKnownTime = true
    defer { isAtLastKnownTime = before }
    return try body()
  }

  /// Only for an admin who vouches for the clock.
  package func writeDespiteHold<Value>(_ body: (Transaction) throws -> Value) throws -> Value {
    var held: Stopwatch = Stopwatch()
    let value: Value = try connection.transaction("BEGIN IMMEDIATE") {
      held = Stopwatch()
      return try body(begin())
    }
    lastLockMicroseconds = held.elapsedMicroseconds
    Self.lockTime.observe(microseconds: lastLockMicroseconds)
    checkpointer.checkpointIfDue(connection)
    return value
  }

  package func clockState() throws -> ClockState { try read(clockState(in:)) }

  package func clockState(in db: Transaction) throws -> ClockState {
    let clock: ClockState = ClockState(
      now: db.now, lastKnown: try db.get(.lastKnown), longestJump: location.longestJump)
    if clock.hold == nil { lastTrusted = db.now }
    return clock
  }

  package func allow(jumpsUpTo span: Span) { location.longestJump = span }

  /// Changes whenever another connection commits.
  package func foreignCommitMark() throws -> Int {
    try Transaction(connection: connection, now: .earliest).count("PRAGMA data_version")
  }

  /// Returns whether the whole write-ahead log was moved into the database.
  @discardableResult
  package func checkpoint() throws -> Bool { try checkpointer.checkpoint(connection) }

  /// Takes a quiet moment for a checkpoint that would otherwise soon hold up some work.
  @discardableResult
  package func checkpointAhead() -> Bool { checkpointer.checkpointIfDue(connection, isAhead: true) }

  /// The app's connections never checkpoint, so their writes pile up while Pacer has none.
  package func checkpointIfLogIsLarge() throws {
    if location.walBytes > Checkpointer.walSizeLimit { try checkpoint() }
  }

  private func checkingClock(_ db: Transaction) throws -> Transaction {
    let clock: ClockState = try clockState(in: db)
    if let hold = clock.hold {
      guard isAtLastKnownTime, let lastKnown = clock.lastKnown else { throw hold }
      return Transaction(connection: connection, now: max(lastKnown, lastTrusted))
    }
    if let refreshAt = clock.refreshAt, refreshAt <= db.now { try db.trustClock() }
    return db
  }

  private func begin() throws -> Transaction {
    let db: Transaction = Transaction(connection: connection, now: .earliest)
    // One statement for both, since every transaction pays for it.
    let facts: (format: Int?, fakeNow: Instant?)? = try db.first(
      """
      SELECT (SELECT value FROM pacer_meta WHERE key = 'format'),
        (SELECT value FROM pacer_meta WHERE key = 'fake_now')
      """
    ) { (row: Row) throws -> (format: Int?, fakeNow: Instant?) in (try row[0], try row[1]) }
    try Migrations.refuseNewer(facts?.format ?? 0, path: location.path)
    let fake: Instant? = facts?.fakeNow.map { min($0, Self.lastFakeTime) }
    return Transaction(connection: connection, now: fake ?? location.clock.now)
  }
}

extension Connection {
  func transaction<Value>(_ begin: SQL, _ body: () throws -> Value) throws -> Value {
    try query(begin)
    expectsTransaction = true
    defer { (expectsTransaction, abortedBy) = (false, nil) }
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
