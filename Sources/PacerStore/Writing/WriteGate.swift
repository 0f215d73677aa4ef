import CSQLite
import PacerSystem
import PacerTime
import Synchronization

/// All of a process's writes to one store pass through here, one at a time, in the order in which
/// they came, and with the gaps that `Pacing` asks for.
///
/// Unchecked because the state that no mutex guards is used only by the thread that holds `turn`.
final class WriteGate: @unchecked Sendable {
  let identity: StoreIdentity
  private let path: String
  private let isPaced: Bool
  private let log: Log
  private let lockTime: Histogram
  private let turn: Semaphore = .init(1)
  private let pacing: Mutex<Pacing> = .init(Pacing(at: Stopwatch.monotonicMicroseconds))
  private var checkpointer: Checkpointer = .init()
  /// Tells other processes' commits from this one's, and holds the lock during a checkpoint.
  private var observer: Connection?
  private var commitMark: Int?
  /// How much of its usual time a batch gets beside another writer. One that writes scattered pages
  /// gets less, or its commit and the checkpoint after it would keep that writer waiting.
  private var batchShare: Double = 1

  /// For upkeep that can as well be done another time.
  private static let briefWait: Span = .milliseconds(50)

  init(for connection: Connection, at location: StoreLocation) throws {
    identity = try StoreIdentity(of: connection)
    path = connection.path
    isPaced = !location.isThrowaway
    log = location.log
    lockTime = location.metrics.histogram(.lockTime)
  }

  deinit { if identity.isLost { observer?.skipCheckpointOnClose() } }

  private var now: Int { Stopwatch.monotonicMicroseconds }

  /// Runs `body` in a write transaction. It is given the microseconds that a batch may take.
  func write<Value>(
    on connection: Connection, as writer: Writer, leavesCheckpoint: Bool,
    _ body: (Int) throws -> Value
  )
    throws -> Value
  {
    if writer != .request {
      rest(for: pacing.withLock { max($0.deference(at: now), $0.takeGapIfMissed(at: now)) })
    }
    return try takingTurn(within: Connection.usualPatience) { patience in
      rest(for: pacing.withLock { $0.pause(at: now, for: writer) })
      connection.patience = patience
      var start: Int?
      let outcome: Result<Value, any Error> = Result {
        try connection.transaction("BEGIN IMMEDIATE") {
          try identity.confirm(through: connection)
          lookForWriters()
          start = now
          let value: Value = try body(budget())
          try identity.confirmNames()
          return value
        }
      }
      connection.patience = Connection.usualPatience
      guard let start else { return try outcome.get() }
      let end: Int = now
      pacing.withLock { $0.endHold(from: start, to: end, by: writer) }
      lockTime.observe(microseconds: end - start)
      commitMark = readCommitMark()
      if let pages = connection.walPages.take() {
        checkpointer.note(logPages: pages)
        let isBatch: Bool = end - start >= Pacing.shortStretch
        if isBatch {
          learnShare(of: checkpointer.lastCommitPages)
        } else {
          batchShare = min(1, batchShare * 1.1)
        }
        let isShared: Bool = pacing.withLock { $0.isShared(at: end) }
        if isShared || !leavesCheckpoint || checkpointer.isOverdue {
          checkpointIfDue(connection, isAhead: isBatch && isShared)
        }
      }
      return try outcome.get()
    }
  }

  private func budget() -> Int {
    pacing.withLock { Int(Double($0.beginHold(at: now)) * ($0.isShared(at: now) ? batchShare : 1)) }
  }

  private func learnShare(of pages: Int) {
    let fit: Double = Double(checkpointer.briefLogPages) / 2 / Double(max(1, pages))
    batchShare = (batchShare * fit.squareRoot()).clamped(to: 0.25...1)
  }

  private func expectOtherWriters() { pacing.withLock { $0.expectOtherWriters(at: now) } }

  func leaveLongGapIfDue() {
    guard isPaced, pacing.withLock({ $0.takeLongGapIfDue(at: now) }) else { return }
    let end: Int = now + Pacing.longGap
    while now < end, !pacing.withLock({ $0.isShared(at: now) }) {
      rest(for: Pacing.discoveryGap)
      ifFree(lookForWriters)
    }
  }

  /// Returns whether the whole log was moved.
  func checkpoint(_ connection: Connection, isUrgent: Bool) throws -> Bool {
    try takingTurn(within: isUrgent ? Connection.usualPatience : Self.briefWait) {
      try moveLog(through: connection, patience: $0)
    }
  }

  /// Returns whether one was due.
  func checkpointIfFree(_ connection: Connection, isAhead: Bool) -> Bool {
    var isDue: Bool = false
    ifFree {
      isDue = checkpointer.isDue(isAhead: isAhead)
      checkpointIfDue(connection, isAhead: isAhead)
    }
    return isDue
  }

  /// `body` is given what is left of the time, to wait for other processes.
  private func takingTurn<Value>(within patience: Span, _ body: (Span) throws -> Value) throws
    -> Value
  {
    let waited = Stopwatch()
    guard turn.acquire(withinMilliseconds: patience.milliseconds) else {
      throw StoreError(code: SQLITE_BUSY, message: "database is locked", path: path, statement: "")
    }
    defer { turn.release() }
    return try body(max(Self.briefWait, patience - waited.elapsed))
  }

  private func ifFree(_ body: () -> Void) {
    guard turn.acquire(withinMilliseconds: 0) else { return }
    defer { turn.release() }
    body()
  }

  private func rest(for microseconds: Int) {
    if isPaced && microseconds > 0 { Thread.sleep(microseconds: microseconds) }
  }

  private func checkpointIfDue(_ connection: Connection, isAhead: Bool) {
    guard checkpointer.isDue(isAhead: isAhead) else { return }
    do {
      _ = try moveLog(through: connection, patience: Self.briefWait)
    } catch {
      // The commit before this is safe in the log, so its caller must not hear of a failure.
      checkpointer.postpone()
      let isBusy: Bool = (error as? StoreError)?.isBusy == true
      if !isBusy { log.warn("checkpoint postponed", ["error": "\(error)"]) }
    }
  }

  private func moveLog(through connection: Connection, patience: Span) throws -> Bool {
    let blocker: Connection = try openObserver()
    rest(for: pacing.withLock { $0.pause(at: now) })
    blocker.patience = patience
    defer { blocker.patience = Self.briefWait }
    return try blocker.transaction("BEGIN IMMEDIATE") {
      try identity.confirm(through: connection)
      let start: Int = now
      _ = pacing.withLock { $0.beginHold(at: start) }
      defer { pacing.withLock { $0.endHold(from: start, to: now, by: .batch) } }
      return try checkpointer.moveLog(through: connection)
    }
  }

  private func lookForWriters() {
    let mark: Int? = readCommitMark()
    if let commitMark, mark != commitMark { expectOtherWriters() }
    commitMark = mark
  }

  /// If the mark cannot be read, assumes that others are writing, which only costs longer gaps.
  private func readCommitMark() -> Int? {
    guard isPaced else { return nil }
    do {
      return try openObserver().commitMark()
    } catch {
      log.debug("cannot look for other writers", ["error": "\(error)"])
      expectOtherWriters()
      return nil
    }
  }

  private func openObserver() throws -> Connection {
    if let observer { return observer }
    let opened = try Connection(path: path)
    PageScrubber.install(on: opened)
    opened.patience = Self.briefWait
    observer = opened
    return opened
  }
}

extension Metric {
  package static let lockTime: Metric = .init(
    "pacer_write_lock_seconds", "How long each of this process's commits held the write lock.")
}
