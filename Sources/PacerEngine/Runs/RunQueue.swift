import PacerStore
import PacerSystem
import PacerTime

/// One job's runs, from queued to finished. Every change is decided under the write lock, which is
/// what keeps several processes from starting the same run.
package struct RunQueue: Sendable {
  package let job: JobDefinition
  let catalog: JobCatalog

  var running: SQL { "job = \(job.name) AND owner IS NOT NULL AND state = 'running'" }
  var queued: SQL { "job = \(job.name) AND state = 'queued'" }

  /// Adds a run. `owner` reserves it for one process. Nil if there already is such a run.
  @discardableResult
  package func add(
    _ trigger: Run.Trigger, scheduledAt: Instant, runAt: Instant? = nil, payload: String? = nil,
    uniqueKey: String? = nil, owner: ProcessIdentity? = nil, in db: Transaction
  ) throws -> RunKey? {
    try db.value(
      """
      INSERT INTO pacer_runs (job, trigger, state, scheduled_at, run_at, payload, unique_key, owner)
      VALUES (\(job.name), \(trigger), 'queued', \(scheduledAt), \(runAt ?? scheduledAt),
        \(payload), \(uniqueKey), \(owner))
      ON CONFLICT DO NOTHING RETURNING id
      """)
  }

  /// When a run may next be started; nil while the job has as many going as it may.
  func nextStart(reservedFor owner: ProcessIdentity?, in db: Transaction) throws -> Instant? {
    let next: Instant? = try db.value(
      "SELECT run_at FROM pacer_runs WHERE \(queued) AND owner IS \(owner) ORDER BY run_at LIMIT 1")
    return try next != nil && runningCount(in: db) < job.policy.concurrency ? next : nil
  }

  func runningCount(in db: Transaction) throws -> Int {
    try db.count("SELECT count(*) FROM pacer_runs INDEXED BY pacer_runs_owned WHERE \(running)")
  }

  /// Takes the lease on as many due runs as may start.
  func claim(reservedFor owner: ProcessIdentity?, in db: Transaction) throws -> [Run] {
    let room: Int = max(0, job.policy.concurrency - (try runningCount(in: db)))
    return try db.all(
      """
      UPDATE pacer_runs SET state = 'running', attempt = attempt + 1, started_at = \(db.now),
        run_at = NULL, owner = \(ProcessIdentity.current)
      WHERE id IN (
        SELECT id FROM pacer_runs WHERE \(queued) AND owner IS \(owner) AND run_at <= \(db.now)
        ORDER BY run_at, id LIMIT \(room))
      RETURNING *
      """, as: Run.init)
  }

  /// Records how an attempt ended, unless it no longer holds the lease.
  func finish(_ run: Run, with outcome: Outcome, stop: Attempt.Stop? = nil, in db: Transaction)
    throws
  {
    let lease: (Instant, String?)? = try db.first(
      """
      SELECT started_at, cancel_reason FROM pacer_runs
      WHERE id = \(run.key) AND state = 'running' AND attempt = \(run.attempt)
      """)
    guard let (startedAt, requestedCancel) = lease else { return }
    let cancelReason: String? = outcome.isSuccess ? nil : requestedCancel
    let state: Run.State =
      outcome.isSuccess ? .succeeded : cancelReason != nil ? .cancelled : .failed
    let result: String = cancelReason ?? outcome.result
    try db.run(
      """
      INSERT INTO pacer_run_attempts VALUES (\(run.key), \(run.attempt), \(startedAt),
        \(db.now), \(state), \(result), \(outcome.exitStatus), \(outcome.output))
      """)
    let isInterrupted: Bool = state == .failed && stop == .shuttingDown
    let retryAt: Instant? =
      state == .failed ? retryTime(of: run, isInterrupted: isInterrupted, now: db.now) : nil
    try db.run(
      """
      UPDATE pacer_runs SET state = \(retryAt == nil ? state : .queued), run_at = \(retryAt),
        finished_at = \(retryAt == nil ? db.now : nil), result = \(result),
        items = \(outcome.items), forgiven_attempts = forgiven_attempts + \(isInterrupted),
        owner = NULL, child = NULL, cancel_reason = NULL
      WHERE id = \(run.key)
      """)
    if state == .succeeded { try startFollowers(of: run, in: db) }
    if state == .failed && retryAt == nil { try reportFailure(of: run, result: result, in: db) }
  }

  func retries(_ run: Run, isInterrupted: Bool) -> Bool {
    // Whoever runs a job by hand is waiting for this attempt's answer.
    guard run.trigger != .manual && run.trigger != .backfill else { return false }
    return isInterrupted || run.countedAttempts <= job.policy.retries
  }

  private func retryTime(of run: Run, isInterrupted: Bool, now: Instant) -> Instant? {
    guard retries(run, isInterrupted: isInterrupted) else { return nil }
    if isInterrupted { return now }
    let item: String = "\(job.name)/\(run.scheduledAt)/\(run.payload ?? "")"
    return now + job.policy.backoff.delay(afterAttempt: run.countedAttempts, of: item)
  }

  private func startFollowers(of run: Run, in db: Transaction) throws {
    for follower in catalog.jobs where follower.isEnabled && follower.after.contains(job.name) {
      try catalog.queue(of: follower).add(
        .after, scheduledAt: run.scheduledAt, runAt: db.now, payload: run.payload, in: db)
    }
  }

  private func reportFailure(of run: Run, result: String, in db: Transaction) throws {
    try db.events.record(
      "job.failed", member: nil, dueAt: run.scheduledAt,
      ["job": job.name, "run": run.key, "attempts": run.attempt, "result": result])
    if job.policy.alertsAdmins { try catalog.surroundings.alert(run, result, db) }
  }
}
