import CSQLite
import PacerSystem
import PacerTime

/// One thread's way into the SQLite file. Another thread opens its own from `location`, and so
/// writes through the same gate.
package final class Store {
  package private(set) var location: StoreLocation
  /// Batches make room for requests, since someone is waiting for each of those.
  package var writer: Writer = .batch
  /// Set while the caller will `checkpointIfDue`, so that a write need not end with one.
  package var leavesCheckpoints: Bool = false
  let connection: Connection
  let gate: WriteGate
  private let presence: FileLock
  /// Fresher than the stored last known time, which is written only once an hour.
  private var lastTrusted: Instant = .earliest
  private var isAtLastKnownTime: Bool = false

  package static let longGap: Span = .milliseconds(Pacing.longGap / 1000)

  init(location: StoreLocation, connection: Connection, presence: FileLock) throws {
    try presence.sign(as: .current)
    // A connection that has only just turned the log on opens it at its next read.
    _ = try connection.commitMark()
    PageScrubber.install(on: connection)
    gate = try location.gate ?? WriteGate(for: connection, at: location)
    self.location = location
    self.location.gate = gate
    self.connection = connection
    self.presence = presence
  }

  deinit { if gate.identity.isLost { connection.skipCheckpointOnClose() } }

  package var log: Log { location.log }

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
    try gate.write(on: connection, as: writer, leavesCheckpoint: leavesCheckpoints) {
      microseconds in
      var db: Transaction = try begin()
      db.budget = TimeBudget(microseconds: microseconds)
      return try body(db)
    }
  }

  /// The same transaction at the present time, for after long work. A clock on hold is ignored.
  package func catchUp(_ db: Transaction) throws -> Transaction {
    let later = Transaction(
      connection: connection, now: try begin().now, budget: db.budget)
    return try later.now > db.now && clockState(in: later).hold == nil ? later : db
  }

  /// Throws `StoreLost` if the file is no longer the one that was opened. Every write asks too.
  package func confirmIdentity() throws { try gate.identity.confirm(through: connection) }

  /// Whether a process that had the store open is still running, in any PID namespace.
  package func isAlive(_ process: ProcessIdentity) throws -> Bool {
    if let standIn = Thread.standIn { return standIn.isAlive(process) }
    return try process == .current || presence.isSigned(by: process) || process.isSeenRunning
  }

  package func clockState() throws -> ClockState { try read(clockState(in:)) }

  package func clockState(in db: Transaction) throws -> ClockState {
    let clock = ClockState(
      now: db.now, lastKnown: try db.get(.lastKnown), longestJump: location.longestJump)
    if clock.hold == nil { lastTrusted = db.now }
    return clock
  }

  package func allow(jumpsUpTo span: Span) { location.longestJump = span }

  /// Changes whenever another connection commits.
  package func foreignCommitMark() throws -> Int { try connection.commitMark() }

  /// Call in long work, when nothing else needs the time. It sleeps for `longGap` every few
  /// seconds, unless another writer has shown itself.
  package func leaveLongGapIfDue() { gate.leaveLongGapIfDue() }

  /// Takes a quiet moment for a checkpoint that would otherwise soon hold up some work.
  package func checkpointAhead() { _ = gate.checkpointIfFree(connection, isAhead: true) }

  /// Returns whether one was due.
  package func checkpointIfDue() -> Bool { gate.checkpointIfFree(connection, isAhead: false) }

  private func checkingClock(_ db: Transaction) throws -> Transaction {
    let clock: ClockState = try clockState(in: db)
    if let hold = clock.hold {
      guard isAtLastKnownTime, let lastKnown = clock.lastKnown else { throw hold }
      return Transaction(
        connection: connection, now: max(lastKnown, lastTrusted), budget: db.budget)
    }
    if let refreshAt = clock.refreshAt, refreshAt <= db.now { try db.trustClock() }
    return db
  }

  private func begin() throws -> Transaction {
    let db = Transaction(connection: connection, now: .earliest)
    // One statement for both, since every transaction pays for it.
    let facts: (format: Int?, fakeNow: Instant?)? = try db.first(
      """
      SELECT (SELECT value FROM pacer_meta WHERE key = 'format'),
        (SELECT value FROM pacer_meta WHERE key = 'fake_now')
      """
    )
    try location.migrations.refuseNewer(facts?.format ?? 0, path: location.path)
    let fake: Instant? = facts?.fakeNow.map { min($0, Self.lastFakeTime) }
    return Transaction(connection: connection, now: fake ?? location.clock.now)
  }
}

extension Connection {
  func commitMark() throws -> Int {
    try Transaction(connection: self, now: .earliest).count("PRAGMA data_version")
  }

  /// The last connection to close would move the log into whatever file is now there.
  func skipCheckpointOnClose() { pacer_sqlite_skip_checkpoint_on_close(handle) }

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

extension Store {
  /// Waits for the write lock as any writer would, and lets it go at once.
  package func tryWriteLock() throws { try connection.transaction("BEGIN IMMEDIATE") {} }
}
