import PacerStore
import PacerTime

/// Makes a backfill's pass, one paced batch at a time. A row that fails is noted and the rest go
/// on; the next scheduler to start tries it again.
package final class BackfillRunner: Activity {
  /// Does one row, given its `rowid`. It must be safe on a row that needs nothing done.
  package typealias Step = (Int64, Transaction) throws -> Void

  package let name: JobName
  package var mayStart: Bool = true
  private let backfill: Backfill
  private let step: Step
  private let store: Store
  private let whenDone: () -> Void
  private var size: BatchSize = .init()
  /// The rows that had failed before this scheduler began. Nil until it has looked.
  private var retries: ArraySlice<Int64>?

  package init(
    _ backfill: Backfill, on store: Store, step: @escaping Step, whenDone: @escaping () -> Void = {}
  ) {
    name = JobName(rawValue: "(backfill \(backfill.name))")
    self.backfill = backfill
    self.store = store
    self.step = step
    self.whenDone = whenDone
  }

  package func nextDue(in db: Transaction) throws -> Instant? {
    guard mayStart else { return nil }
    if retries == nil {
      let failed: [Int64] = try db.all(
        "SELECT item FROM pacer_backfill_faults WHERE backfill = \(backfill.name)")
      retries = failed[...]
    }
    return try retries?.isEmpty == false || db.get(backfill.cursor) != nil ? db.now : nil
  }

  package func runBatch() throws {
    let (retried, isDone): (Int, Bool) = try store.write { db in
      let limit: Int = size.rows(in: db)
      guard let cursor = try db.get(backfill.cursor) else {
        return (try work(on: Array(retries?.prefix(limit) ?? []), in: db).count, false)
      }
      let items: [Int64] = try db.all(
        "SELECT rowid FROM \(backfill.table) WHERE rowid > \(cursor) ORDER BY rowid LIMIT \(limit)")
      let done: ArraySlice<Int64> = try work(on: items, in: db)
      let isDone: Bool = items.count < limit && done.count == items.count
      try db.set(backfill.cursor, to: isDone ? nil : done.last)
      return (0, isDone)
    }
    retries = retries?.dropFirst(retried)
    if isDone { whenDone() }
  }

  /// Returns those that the batch had time for.
  private func work(on items: [Int64], in db: Transaction) throws -> ArraySlice<Int64> {
    let stopwatch = Stopwatch()
    var count: Int = 0
    for item in items where count == 0 || db.hasTimeLeft {
      count += 1
      try db.run(
        "DELETE FROM pacer_backfill_faults WHERE backfill = \(backfill.name) AND item = \(item)")
      guard try db.exists("SELECT 1 FROM \(backfill.table) WHERE rowid = \(item)"),
        case .failure(let error) = try db.isolating({ try step(item, db) })
      else { continue }
      let reason: String = "\(error)"
      try db.run("INSERT INTO pacer_backfill_faults VALUES (\(backfill.name), \(item), \(reason))")
      db.log.error(
        "a backfill left a row as it was",
        ["backfill": backfill.name, "row": item, "error": reason])
    }
    size.learn(rows: count, took: stopwatch)
    return items.prefix(count)
  }

  static func stuckWork(in db: Transaction) throws -> [StuckWork] {
    struct Faults: Decodable {
      let backfill: String
      let count: Int
      let item: Int64
      let reason: String
    }
    let all: [Faults] = try db.records(
      """
      SELECT backfill, count(*) AS count, min(item) AS item, reason FROM pacer_backfill_faults
      GROUP BY backfill
      """)
    return all.map {
      StuckWork(
        .backfill, count: $0.count,
        "The backfill \($0.backfill) left \($0.count.counting("row")) undone, "
          + "such as row \($0.item): \($0.reason.printable)",
        remedy: "Mend that, then reload the daemon or run 'pacer tick'.")
    }
  }
}
