import PacerStore
import PacerSystem
import PacerTime

/// What one job did in a stretch of time.
package struct WorkDone: Record {
  package let job: JobName
  package var runs: Int = 0
  /// Rows settled or changed, for a job that counts them.
  package var items: Int?

  mutating func add(items count: Int?) {
    runs += 1
    if let count { items = (items ?? 0) + count }
  }
}

/// The runs that one scheduler has seen to their end.
final class RunCount {
  fileprivate var byJob: [JobName: WorkDone] = [:]

  func add(runOf job: JobName, items: Int?) {
    byJob[job, default: WorkDone(job: job)].add(items: items)
  }
}

extension Scheduler {
  /// What `work` made this scheduler do.
  package func measuring(_ work: () throws -> Void) throws -> [WorkDone] {
    var meter: WorkMeter = try context.store.read { try WorkMeter(of: self, in: $0) }
    try work()
    return try context.store.read { try meter.take(in: $0) }
  }
}

/// Tells what a scheduler has done. Deadlines are counted from the history, since any job or
/// request may settle another's.
package struct WorkMeter {
  private let scheduler: Scheduler
  private var lastRun: RunKey = .init(rawValue: 0)
  /// Runs from before the measurement to which items may still be added, each with its count so
  /// far.
  private var open: [(RunKey, Int)] = []

  private static let settled: SQL = """
    items IS NOT NULL AND NOT EXISTS (SELECT 1 FROM pacer_run_attempts WHERE run = id)
    """

  package init(of scheduler: Scheduler, in db: Transaction) throws {
    self.scheduler = scheduler
    try restart(in: db)
  }

  /// The work since the last call, in name order.
  package mutating func take(in db: Transaction) throws -> [WorkDone] {
    var work: [JobName: WorkDone] = scheduler.context.runCount.byJob
    var rows: [(JobName, Int)] = try db.all(
      "SELECT job, items FROM pacer_runs NOT INDEXED WHERE id > \(lastRun) AND \(Self.settled)")
    for (run, items) in open {
      rows += try db.all(
        "SELECT job, items - \(items) FROM pacer_runs WHERE id = \(run) AND items > \(items)")
    }
    for (job, items) in rows { work[job, default: WorkDone(job: job)].add(items: items) }
    try restart(in: db)
    return work.values.sorted { $0.job < $1.job }
  }

  private mutating func restart(in db: Transaction) throws {
    scheduler.context.runCount.byJob = [:]
    lastRun = try db.runs.latest()
    open = try db.all(
      """
      SELECT id, items FROM pacer_runs INDEXED BY pacer_runs_finished
      WHERE finished_at > \(db.now - Runs.openFor) AND trigger = 'deadline' AND \(Self.settled)
      """)
  }
}
