import PacerStore
import PacerSystem
import PacerTime

/// Records an unbroken stretch of batches as one run. Each batch updates the run in its own
/// commit, so the history is exact even if the process is killed.
package struct Tally {
  private let job: JobName
  private let trigger: Run.Trigger
  private var run: RunKey?
  private var items: Int = 0

  package init(job: JobName, trigger: Run.Trigger) {
    self.job = job
    self.trigger = trigger
  }

  /// The tally to keep once `db` has committed.
  package func adding(_ count: Int, dueAt: Instant, in db: Transaction) throws -> Tally {
    guard count > 0 else { return self }
    var updated: Tally = self
    updated.items += count
    updated.run = try db.runs.add(count, to: run, orNewRunOf: job, trigger, dueAt: dueAt)
    return updated
  }

  /// Ends the stretch; the next batch starts a new run.
  package mutating func close() {
    guard let run else { return }
    EngineMetrics.outcomes.add(1, ["job": job.rawValue, "outcome": "succeeded"])
    Log.info("settled", ["job": job, "run": run, "items": items])
    self = Tally(job: job, trigger: trigger)
  }
}

extension Runs {
  /// For how long a run takes in work that comes a little at a time.
  static let openFor: Span = .minutes(1)

  /// Gives a job the credit for work that was done for it in passing, as by a request. That joins
  /// its latest run while it is fresh, or the history would have a run for every row.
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
