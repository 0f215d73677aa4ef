import PacerSystem
import PacerTime

/// Leaves gaps between one writer's batches. SQLite's lock has no queue, so back-to-back batches
/// would starve the app.
package final class Pacing {
  private let store: Store
  private var commitMark: Int?
  private var sinceForeignCommit: Stopwatch?
  private var sincePause: Stopwatch = Stopwatch()
  private var sinceLongGap: Stopwatch = Stopwatch()
  private let age: Stopwatch = Stopwatch()
  private var isRested: Bool = false

  private static let memory: Span = .minutes(1)
  private static let discoveryInterval: Span = .milliseconds(50)
  private static let pauseMicroseconds: Int = 2000
  /// Until it has had time to look, a new process assumes that it is not alone.
  private static let youth: Span = .milliseconds(200)
  private static let longGapInterval: Span = .seconds(3)
  package static let longGap: Span = .milliseconds(105)

  package init(store: Store) { self.store = store }

  /// How long the work of one batch may take, before its commit.
  package var budgetMicroseconds: Int { isContended ? 4800 : 10_000 }

  private var isContended: Bool {
    age.elapsed < Self.youth || sinceForeignCommit.map { $0.elapsed < Self.memory } == true
  }

  /// Call between batches. Pausing halves throughput, so it is done after every batch only while
  /// someone else is writing, and otherwise just often enough to discover them.
  package func yield() throws {
    guard !store.location.isThrowaway else { return }
    // One batch starves nobody, and a pause after it would only make the next timer late.
    defer { isRested = false }
    guard !isRested else { return }
    if isContended {
      pause(afterHolding: store.lastLockMicroseconds)
      // On its own, since straight after a batch the two would be one long hold.
      let checkpoint: Stopwatch = Stopwatch()
      if store.checkpointAhead() { pause(afterHolding: checkpoint.elapsedMicroseconds) }
    } else if sincePause.elapsed >= Self.discoveryInterval {
      Thread.sleep(microseconds: Self.pauseMicroseconds)
      sincePause = Stopwatch()
    }
    try lookForWriters()
  }

  /// SQLite's usual busy handler ends up trying only every 100 ms, and may miss each short gap
  /// until it gives up. Call this in long work, when nothing else needs the time.
  package func leaveLongGapIfDue() throws {
    guard !store.location.isThrowaway, sinceLongGap.elapsed >= Self.longGapInterval else { return }
    let gap: Stopwatch = Stopwatch()
    while !isContended, gap.elapsed < Self.longGap {
      Thread.sleep(microseconds: Self.pauseMicroseconds)
      try lookForWriters()
    }
    sinceLongGap = Stopwatch()
  }

  /// Call before a batch that follows a rest, during which anyone could have the lock.
  package func resume() throws {
    guard !store.location.isThrowaway else { return }
    (sincePause, sinceLongGap, isRested) = (Stopwatch(), Stopwatch(), true)
    try lookForWriters()
  }

  /// SQLite's usual busy handler tries again after 1, 2 and then 5 ms. A gap as long as the sleep
  /// that a waiter has reached cannot be missed, so a hold of under 8 ms costs it at most 8.
  private func pause(afterHolding microseconds: Int) {
    Thread.sleep(microseconds: microseconds < 1000 ? 1100 : microseconds < 3000 ? 2100 : 5100)
  }

  private func lookForWriters() throws {
    let mark: Int = try store.foreignCommitMark()
    if let commitMark, mark != commitMark { sinceForeignCommit = Stopwatch() }
    commitMark = mark
  }
}

/// Learns how many rows of one kind of work fit in a batch's budget.
package struct BatchSize {
  private var microsecondsPerRow: Double = 50

  package static let maximum: Int = 2000

  package init() {}

  package func rows(within pacing: Pacing) -> Int {
    Int(Double(pacing.budgetMicroseconds) / microsecondsPerRow).clamped(to: 1...Self.maximum)
  }

  package mutating func learn(rows: Int, took stopwatch: Stopwatch) {
    guard rows > 0 else { return }
    let measured: Double = max(1, Double(stopwatch.elapsedMicroseconds) / Double(rows))
    microsecondsPerRow = (microsecondsPerRow + measured) / 2
  }
}

extension Store {
  /// Repeats `batch` in paced transactions until it does fewer rows than it was allowed.
  /// Returns the total.
  @discardableResult
  package func writeInBatches(
    afterCommit: () -> Void = {}, _ batch: (Transaction, _ limit: Int) throws -> Int
  ) throws -> Int {
    let pacing: Pacing = Pacing(store: self)
    var size: BatchSize = BatchSize()
    var total: Int = 0
    while true {
      let limit: Int = size.rows(within: pacing)
      let done: Int = try write { db in
        let stopwatch: Stopwatch = Stopwatch()
        let done: Int = try batch(db, limit)
        size.learn(rows: done, took: stopwatch)
        return done
      }
      afterCommit()
      total += done
      guard done >= limit else { return total }
      try pacing.yield()
      try pacing.leaveLongGapIfDue()
    }
  }
}
