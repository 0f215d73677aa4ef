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
    if let run {
      try db.run(
        "UPDATE pacer_runs SET items = \(updated.items), finished_at = \(db.now) WHERE id = \(run)")
    } else {
      updated.run = try db.insert(
        """
        INSERT INTO pacer_runs
          (job, trigger, state, scheduled_at, started_at, finished_at, attempt, items)
        VALUES (\(job), \(trigger), 'succeeded', \(dueAt), \(db.now), \(db.now), 1, \(count))
        """)
    }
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
