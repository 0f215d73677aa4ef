import PacerStore
import PacerSystem
import PacerTime

/// One job's runs, from queued to running. Every change is decided under the write lock, which is
/// what keeps several processes from starting the same run.
package struct RunQueue: Sendable {
  package let job: JobDefinition
  let catalog: JobCatalog

  var running: SQL { "job = \(job.name) AND owner IS NOT NULL AND state = 'running'" }
  var queued: SQL { "job = \(job.name) AND state = 'queued'" }

  /// Adds a run. `owner` reserves it for one process. Nil if there already is such a run.
  /// `isRelative` says that its time was reckoned from now, and so is wrong if the clock is.
  @discardableResult
  package func add(
    _ trigger: Run.Trigger, scheduledAt: Instant, runAt: Instant? = nil, isRelative: Bool = false,
    payload: String? = nil, uniqueKey: String? = nil, about subject: SubjectKey? = nil,
    owner: ProcessIdentity? = nil,
    in db: Transaction
  ) throws -> RunKey? {
    try db.value(
      """
      INSERT INTO pacer_runs
        (job, trigger, state, scheduled_at, run_at, timed_at, payload, unique_key, member, owner)
      VALUES (\(job.name), \(trigger), 'queued', \(scheduledAt), \(runAt ?? scheduledAt),
        \(isRelative ? db.now : nil), \(payload), \(uniqueKey), \(subject), \(owner))
      ON CONFLICT DO NOTHING RETURNING id
      """)
  }

  /// When a run may next be started; nil while the job has as many going as it may, or its lock is
  /// held.
  func nextStart(in db: Transaction) throws -> Instant? {
    let next: Instant? = try db.value(
      "SELECT run_at FROM pacer_runs WHERE \(queued) AND owner IS NULL ORDER BY run_at LIMIT 1")
    guard next != nil, try lockWait(in: db) == nil else { return nil }
    return try runningCount(in: db) < job.policy.concurrency ? next : nil
  }

  /// Which lock of the job's another job holds, in words. Nil if none.
  package func lockWait(in db: Transaction) throws -> String? {
    for run in job.policy.locks.isEmpty ? [] : try db.runs.going() where run.job != job.name {
      let shared: Set<LockName> = LockName.all(in: run.locks).intersection(job.policy.locks)
      guard let lock = shared.map(\.description).min() else { continue }
      return "the lock \(lock), which run \(run.id) of \(run.job) holds"
    }
    return nil
  }

  func runningCount(in db: Transaction) throws -> Int {
    try db.count("SELECT count(*) FROM pacer_runs INDEXED BY pacer_runs_owned WHERE \(running)")
  }

  /// The first runs that are due, and that no process has reserved.
  func due(limit: Int, in db: Transaction) throws -> [(run: Run, runAt: Instant)] {
    try db.all("SELECT * FROM pacer_runs WHERE \(due(for: nil, in: db)) LIMIT \(limit)") {
      (try Run(row: $0), try $0["run_at"])
    }
  }

  private func due(for owner: ProcessIdentity?, in db: Transaction) -> SQL {
    "\(queued) AND owner IS \(owner) AND run_at <= \(db.now) ORDER BY run_at, id"
  }

  /// Takes the lease on as many due runs as `capacity` has room for.
  func claim(
    reservedFor owner: ProcessIdentity?, within capacity: inout Capacity, in db: Transaction
  )
    throws -> [Run]
  {
    let due: [(key: RunKey, deaths: Int, uniqueKey: String?)] = try db.all(
      """
      SELECT id, deaths, unique_key FROM pacer_runs
      WHERE \(due(for: owner, in: db)) LIMIT \(capacity.room(for: job))
      """
    ) { (try $0[0], try $0[1], try $0[2]) }
    var keys: [RunKey] = []
    for (key, deaths, uniqueKey) in due {
      // The app may have moved or cancelled it. If it is still due, the next batch starts it.
      if try applyWaitingRows(keyed: uniqueKey, in: db) { continue }
      guard capacity.admit(runOf: job, deaths: deaths) else { break }
      keys.append(key)
    }
    var claimed: [Run] = []
    try db.each(
      """
      UPDATE pacer_runs SET state = 'running', attempt = attempt + 1, started_at = \(db.now),
        run_at = NULL, timed_at = NULL, retry_delay = NULL, owner = \(ProcessIdentity.current),
        has_effects = \(job.action?.hasEffectsAtOnce ?? true), is_slow = 0,
        locks = \(LockName.stored(job.policy.locks))
      WHERE id IN (SELECT value FROM \(table: keys)) RETURNING *
      """
    ) { row in
      var run = try Run(row: row)
      run.isReserved = owner != nil
      claimed.append(run)
    }
    claimed = keys.compactMap { key in claimed.first { $0.key == key } }
    for run in claimed {
      guard let delay = retryDelay(after: run) else { continue }
      try db.run("UPDATE pacer_runs SET retry_delay = \(delay.milliseconds) WHERE id = \(run.key)")
    }
    return claimed
  }

  /// Throws if the run was cancelled or taken over while its attempt waited to begin.
  func requireLease(on run: Run, in db: Transaction) throws {
    guard try db.exists("SELECT 1 FROM pacer_runs WHERE \(run.lease) AND cancel_reason IS NULL")
    else { throw Failure.work("cancelled") }
  }
}

extension Run {
  /// True of its row for as long as this attempt holds it.
  var lease: SQL { "id = \(key) AND state = 'running' AND attempt = \(attempt)" }
}
