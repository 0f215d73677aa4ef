import PacerStore
import PacerSystem
import PacerTime

/// Records an unbroken stretch of batches as one run. Each batch updates the run in its own
/// commit, so the history is exact even if the process is killed.
package struct RunRecorder {
  private let job: JobName
  private let context: SchedulerContext
  private var run: RunKey?
  private var items: Int = 0

  package init(job: JobName, in context: SchedulerContext) {
    self.job = job
    self.context = context
  }

  /// Records `count` more items. Keep the returned recorder only once `db` has committed.
  package func adding(_ count: Int, dueAt: Instant, in db: Transaction) throws -> RunRecorder {
    guard count > 0 else { return self }
    var updated: RunRecorder = self
    updated.items += count
    updated.run = try db.runs.add(count, to: run, orNewRunOf: job, context.trigger, dueAt: dueAt)
    return updated
  }

  /// Ends the stretch; the next batch starts a new run.
  package mutating func close() {
    guard let run else { return }
    context.store.count(.succeeded, of: job)
    context.store.log.info("settled", ["job": job, "run": run, "items": items])
    self = RunRecorder(job: job, in: context)
  }
}

extension Runs {
  /// For how long a run takes in work that comes a little at a time.
  static let openFor: Span = .minutes(1)

  /// Records rows of a job's that something else settled, such as a request. They are added to the
  /// job's latest run if that is recent, or the history would have a run for every row.
  func credit(_ count: Int, to job: JobName, dueAt: Instant) throws {
    guard count > 0 else { return }
    let open: RunKey? = try db.value(
      """
      SELECT iif(trigger = 'deadline' AND started_at > \(db.now - Self.openFor)
        AND finished_at <= \(db.now), id, NULL)
      FROM pacer_runs WHERE job = \(job) ORDER BY id DESC LIMIT 1
      """)
    try add(count, to: open, orNewRunOf: job, .deadline, dueAt: dueAt)
  }

  @discardableResult
  fileprivate func add(
    _ count: Int, to run: RunKey?, orNewRunOf job: JobName, _ trigger: Run.Trigger, dueAt: Instant
  ) throws -> RunKey {
    if let run,
      try db.run(
        """
        UPDATE pacer_runs SET items = items + \(count), finished_at = \(db.now) WHERE id = \(run)
        """) > 0
    {
      return run
    }
    return try db.insert(
      """
      INSERT INTO pacer_runs
        (job, trigger, state, scheduled_at, started_at, finished_at, attempt, items)
      VALUES (\(job), \(trigger), 'succeeded', \(dueAt), \(db.now), \(db.now), 1, \(count))
      """)
  }
}
