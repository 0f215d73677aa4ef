import PacerStore
import PacerSystem

/// Reads all that a run has printed, attempt by attempt, and keeps its place as the run goes on.
package struct RunLog {
  package enum Piece {
    /// What follows is of this attempt.
    case attempt(Int)
    case output([UInt8])
  }

  package let run: RunKey
  private let logs: JobLogs
  private var attempt: Int = 1
  /// In the attempt's output. Nil before its start has been given.
  private var position: Int?

  package init(of run: RunKey, in logs: JobLogs) {
    self.run = run
    self.logs = logs
  }

  /// Gives `show` what is new. Returns the run as it stood before that.
  package mutating func read(from store: Store, _ show: (Piece) throws -> Void) throws -> Run {
    let run: Run = try store.read { try $0.runs.get(self.run) }
    while attempt <= run.attempt {
      if position == nil { try show(.attempt(attempt)) }
      let isOver: Bool = attempt < run.attempt || run.state != .running
      let record: (output: String, hasFile: Bool)? = try store.read(record)
      var reached: Int = position ?? 0
      if !isOver || record?.hasFile != false {
        try logs.file(of: run.job, run: run.key, attempt: attempt)?.read(from: &reached) {
          try show(.output($0))
        }
      }
      position = reached
      guard isOver else { break }
      // Short output of SQL or a URL has no file, and an old file has gone.
      if reached == 0, let record { try show(.output(record.output.bytes)) }
      (attempt, position) = (attempt + 1, nil)
    }
    return run
  }

  private func record(in db: Transaction) throws -> (output: String, hasFile: Bool)? {
    let own: SQL = "run = \(run) AND attempt = \(attempt)"
    return try db.first(
      """
      SELECT output, EXISTS (SELECT 1 FROM pacer_run_logs WHERE \(own))
      FROM pacer_run_attempts WHERE \(own)
      """)
  }
}

extension Runs {
  /// The job's run that started last, or the first to have started that is numbered after `run`.
  package func started(of job: JobName, after run: RunKey?) throws -> RunKey? {
    guard let run else { return try going(of: job).last?.id ?? last(of: job)?.id }
    return try db.value(
      """
      SELECT id FROM pacer_runs WHERE job = \(job) AND id > \(run) AND started_at IS NOT NULL
      ORDER BY id LIMIT 1
      """)
  }
}
