import PacerStore
import PacerSystem
import PacerTime

extension Runs {
  package func cancel(_ key: RunKey, by actor: Actor) throws {
    let run: Run = try get(key)
    guard try cancel(where: "id = \(key)", reason: "cancelled by \(actor)") > 0 else {
      throw Failure.input("run \(key) is already over: it \(run.state.inThePast)").because(
        .wrongState)
    }
    try db.audit.record("run.cancel", on: "\(run.job) \(key)", by: actor)
  }

  /// Gives one failed or cancelled task a fresh set of attempts, starting now.
  package func retryTask(_ key: RunKey, by actor: Actor) throws {
    let run: Run = try get(key)
    guard try retry(where: "id = \(key) AND state IN ('failed', 'cancelled')") > 0 else {
      throw Failure.input(
        "\(key) is not a failed or cancelled task",
        remedy: "List those with 'pacer tasks list --state failed'."
      ).because(.wrongState)
    }
    try db.audit.record("task.retry", on: "\(run.job) \(key)", by: actor)
  }

  /// Reschedules the queued runs that were timed while the clock ran ahead, counting from now.
  func rewind() throws {
    let corrected: SQL = "run_at - timed_at + \(db.now)"
    try db.run(
      """
      UPDATE pacer_runs SET run_at = \(corrected), timed_at = \(db.now),
        scheduled_at = iif(attempt = 0 AND trigger != 'after', \(corrected), scheduled_at)
      WHERE state = 'queued' AND timed_at > \(db.now)
      """)
    try db.run(
      "UPDATE pacer_runs SET run_at = \(db.now) WHERE state = 'queued' AND started_at > \(db.now)"
    )
  }

  fileprivate func retry(where condition: SQL) throws -> Int {
    try db.run(
      """
      UPDATE pacer_runs
      SET state = 'queued', run_at = \(db.now), timed_at = \(db.now), finished_at = NULL,
        forgiven_attempts = attempt
      WHERE trigger = 'task' AND \(condition)
      """)
  }

  /// In a copy of the store, nobody will ever report on the runs that were going.
  package func endLeasesOfCopy() throws {
    try db.run(
      """
      UPDATE pacer_runs SET owner = NULL, child = NULL,
        finished_at = CASE state WHEN 'running' THEN \(db.now) END,
        state = CASE state WHEN 'running' THEN 'succeeded' ELSE state END
      WHERE owner IS NOT NULL
      """)
  }

  /// For a store whose clock is put back during this run.
  package func redate(_ run: RunKey, to time: Instant) throws {
    try db.run(
      "UPDATE pacer_runs SET scheduled_at = \(time), started_at = \(time) WHERE id = \(run)")
  }
}

extension Store {
  /// Gives every failed task, or those of one job, a fresh set of attempts. Returns how many.
  package func retryFailedTasks(of job: JobName?, by actor: Actor) throws -> Int {
    // The cursor keeps a task that fails again meanwhile from being taken twice.
    var cursor = RunKey(rawValue: 0)
    var count: Int = 0
    try writeInBatches { db, limit in
      let keys: [RunKey] = try db.all(
        """
        SELECT id FROM pacer_runs INDEXED BY pacer_runs_failed
        WHERE state = 'failed' AND id > \(cursor) ORDER BY id LIMIT \(limit)
        """)
      for key in keys {
        count += try db.runs.retry(where: "id = \(key) AND \("job", ifGiven: job)")
      }
      cursor = keys.last ?? cursor
      if keys.count < limit {
        try db.audit.record(
          "task.retry", on: job?.rawValue ?? "all", by: actor, after: ["tasks": count])
      }
      return keys.count
    }
    return count
  }
}

extension Run.State {
  fileprivate var inThePast: String {
    self == .succeeded || self == .failed ? rawValue : "was \(rawValue)"
  }
}
