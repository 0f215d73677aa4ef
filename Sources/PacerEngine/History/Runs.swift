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
      throw Self.missing(key)
    }
    return run
  }

  /// Newest first.
  package func page(before cursor: RunKey? = nil, matching filter: Filter, limit: Int) throws
    -> [RunSummary]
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
  package func detail(of key: RunKey) throws -> RunDetail {
    let detail: RunDetail? = try db.first(
      "SELECT \(Self.columns), unique_key, payload FROM pacer_runs WHERE id = \(key)"
    ) { row in
      RunDetail(
        summary: try row.decode(), uniqueKey: try row["unique_key"], payload: try row["payload"],
        history: try db.records(
          "SELECT * FROM pacer_run_attempts WHERE run = \(key) ORDER BY attempt"))
    }
    guard let detail else { throw Self.missing(key) }
    return detail
  }

  private static func missing(_ key: RunKey) -> Failure {
    .input("there is no run \(key)", remedy: "List them with 'pacer runs'.").because(.missing)
  }

  package func last(of job: JobName) throws -> RunSummary? {
    try db.record(
      """
      SELECT \(Self.columns) FROM pacer_runs WHERE job = \(job) AND started_at IS NOT NULL
      ORDER BY id DESC LIMIT 1
      """)
  }

  /// By job, how many tasks have failed for good.
  package func deadTasks() throws -> [(JobName, Int)] {
    try db.all(
      """
      SELECT job, count(*) FROM pacer_runs INDEXED BY pacer_runs_failed
      WHERE state = 'failed' AND trigger = 'task' GROUP BY job
      """)
  }

  func latest() throws -> RunKey {
    try db.value("SELECT max(id) FROM pacer_runs") ?? RunKey(rawValue: 0)
  }

  /// The first in a job's queue.
  struct Head {
    let job: JobName
    let runAt: Instant
    let deaths: Int
  }

  /// One seek for each job that has runs queued. A damaged name or time is passed over.
  func heads(of only: JobName? = nil, reservedFor owner: ProcessIdentity? = nil) throws -> [Head] {
    var heads: [Head] = []
    var last: SQLValue = .text("")
    while true {
      let next: SQLValue? = try db.first(
        """
        SELECT job, run_at, deaths FROM pacer_runs INDEXED BY pacer_runs_queued
        WHERE state = 'queued' AND run_at IS NOT NULL AND owner IS \(owner)
          AND \(only.map { "job = \($0)" } ?? "job > CAST(\(last) AS TEXT)" as SQL)
        ORDER BY job, run_at LIMIT 1
        """
      ) { row in
        let job: SQLValue = try row["job"]
        if case .text(let name) = job {
          heads.append(
            Head(
              job: JobName(rawValue: name), runAt: try row["run_at"],
              deaths: Int(try row["deaths"] as Int64)))
        }
        return job
      }
      guard let next, only == nil else { break }
      last = next
    }
    return heads
  }

  /// The `FROM … WHERE …` of the runs that a process holds or has reserved.
  static func leased(of job: JobName?) -> SQL {
    """
    pacer_runs INDEXED BY pacer_runs_owned
    WHERE state IN ('queued', 'running') AND owner IS NOT NULL AND \("job", ifGiven: job)
    """
  }

  /// A run under way.
  struct Going: Decodable {
    let id: RunKey
    let job: JobName
    let startedAt: Instant
    let isSlow: Bool
    let locks: String?
  }

  /// Oldest first. A damaged one is passed over, so that it does not hide the others.
  func going(of job: JobName? = nil) throws -> [Going] {
    let all: [Going?] = try db.all(
      """
      SELECT id, job, started_at, is_slow, locks FROM pacer_runs INDEXED BY pacer_runs_owned
      WHERE state = 'running' AND owner IS NOT NULL AND \("job", ifGiven: job)
      """
    ) { try? $0.decode() as Going }
    return all.compactMap { $0 }.sorted { $0.id < $1.id }
  }

  func beingCancelled() throws -> [RunKey] {
    try db.all(
      """
      SELECT id FROM pacer_runs INDEXED BY pacer_runs_owned
      WHERE state = 'running' AND owner IS NOT NULL AND cancel_reason IS NOT NULL
      """)
  }

  /// A queued run ends here and now. A running one is marked, for its owner to stop.
  @discardableResult
  func cancel(where condition: SQL, reason: String) throws -> Int {
    try db.run(
      """
      UPDATE pacer_runs SET state = 'cancelled', result = \(reason), finished_at = \(db.now),
        run_at = NULL, owner = NULL, unique_key = NULL, interruptions = 0, deaths = 0
      WHERE \(condition) AND state = 'queued'
      """)
      + db.run(
        """
        UPDATE pacer_runs SET cancel_reason = coalesce(cancel_reason, \(reason))
        WHERE \(condition) AND state = 'running'
        """)
  }
}

extension Transaction {
  package var runs: Runs { Runs(db: self) }
}
