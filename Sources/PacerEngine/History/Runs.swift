import PacerStore
import PacerSystem
import PacerTime

/// The run history, across jobs.
package struct Runs {
  package struct Filter {
    package var job: JobName?
    package var state: Run.State?
    package var trigger: Run.Trigger?

    package init(job: JobName? = nil, state: Run.State? = nil, trigger: Run.Trigger? = nil) {
      self.job = job
      self.state = state
      self.trigger = trigger
    }
  }

  let db: Transaction

  private static let columns: SQL = """
    id, job, trigger, state, scheduled_at, run_at, started_at, finished_at, attempt AS attempts,
    items, result
    """

  package func get(_ key: RunKey) throws -> Run {
    guard let run = try db.first("SELECT * FROM pacer_runs WHERE id = \(key)", as: Run.init) else {
      throw Failure.input("there is no run \(key)", remedy: "List them with 'pacer runs'.").because(
        .missing)
    }
    return run
  }

  /// Newest first.
  package func page(before cursor: RunKey? = nil, matching filter: Filter, limit: Int) throws
    -> [JSON]
  {
    try db.records(
      """
      SELECT \(Self.columns) FROM pacer_runs
      WHERE id < \(cursor?.rawValue ?? .max) AND \("job", ifGiven: filter.job)
        AND \("state", ifGiven: filter.state) AND \("trigger", ifGiven: filter.trigger)
      ORDER BY id DESC LIMIT \(limit)
      """)
  }

  /// One run with its payload, and every attempt with its output.
  package func detail(of key: RunKey) throws -> JSON {
    let run: Run = try get(key)
    let attempts: [JSON] = try db.records(
      """
      SELECT attempt, state, started_at, finished_at, result, exit_status, output
      FROM pacer_run_attempts WHERE run = \(key) ORDER BY attempt
      """)
    let head: JSON? = try db.record(
      "SELECT \(Self.columns), unique_key FROM pacer_runs WHERE id = \(key)")
    let payload: JSON? = try run.payload.map(JSON.init(parsing:))
    return (head ?? [:]).merging(["payload": payload, "history": attempts])
  }

  package func last(of job: JobName) throws -> JSON? {
    try db.record(
      """
      SELECT \(Self.columns) FROM pacer_runs WHERE job = \(job) AND started_at IS NOT NULL
      ORDER BY id DESC LIMIT 1
      """)
  }

  package func latest() throws -> RunKey {
    try db.value("SELECT max(id) FROM pacer_runs") ?? RunKey(rawValue: 0)
  }

  /// What each job has done since `cursor`.
  package func totals(after cursor: RunKey) throws -> [JSON] {
    try db.records(
      """
      SELECT job, count(*) AS runs, sum(items) AS items FROM pacer_runs NOT INDEXED
      WHERE id > \(cursor) AND started_at IS NOT NULL GROUP BY job
      """)
  }

  func isBeingCancelled(_ key: RunKey) throws -> Bool {
    try db.exists("SELECT 1 FROM pacer_runs WHERE id = \(key) AND cancel_reason IS NOT NULL")
  }

  /// A queued run ends here and now. A running one is marked, for its owner to stop.
  @discardableResult
  func cancel(where condition: SQL, reason: String) throws -> Int {
    try db.run(
      """
      UPDATE pacer_runs SET state = 'cancelled', result = \(reason), finished_at = \(db.now),
        run_at = NULL, owner = NULL, unique_key = NULL
      WHERE \(condition) AND state = 'queued'
      """)
      + db.run(
        "UPDATE pacer_runs SET cancel_reason = \(reason) WHERE \(condition) AND state = 'running'")
  }
}

extension Transaction {
  package var runs: Runs { Runs(db: self) }
}
