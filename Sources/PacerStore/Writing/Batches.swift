import PacerSystem
import PacerTime

/// How long the work of a write transaction should take, if it is one that can be cut short.
struct TimeBudget {
  let microseconds: Int
  let spent: Stopwatch = .init()
}

extension Transaction {
  /// False once a batch should commit what it has. Ask after each item, so that one is always done.
  package var hasTimeLeft: Bool {
    budget.map { $0.spent.elapsedMicroseconds < $0.microseconds } ?? true
  }
}

/// Learns how many rows of one kind of work fit in a batch's budget.
package struct BatchSize {
  private var microsecondsPerRow: Double = 50

  package static let maximum: Int = 2000

  package init() {}

  package func rows(in db: Transaction) -> Int {
    guard let budget = db.budget else { return Self.maximum }
    return Int(Double(budget.microseconds) / microsecondsPerRow).clamped(to: 1...Self.maximum)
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
    var size = BatchSize()
    var total: Int = 0
    while true {
      let (done, limit): (Int, Int) = try write { db in
        let limit: Int = size.rows(in: db)
        let stopwatch = Stopwatch()
        let done: Int = try batch(db, limit)
        size.learn(rows: done, took: stopwatch)
        return (done, limit)
      }
      afterCommit()
      total += done
      guard done >= limit else { return total }
      leaveLongGapIfDue()
    }
  }
}
