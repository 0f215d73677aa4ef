import PacerStore
import PacerSystem
import PacerTime

/// What follows an attempt: the end of its run, a retry, or its old place in the queue.
extension RunQueue {
  /// How often a run starts again after its process died, before that counts as failing.
  package static let freeRestarts: Int = 5
  /// After this many interruptions in a row a task goes behind the others, in case it is the cause.
  private static let interruptionsAtHead: Int = 3

  /// Records how an attempt ended, unless it no longer holds the lease.
  func finish(_ run: Run, with outcome: Outcome, in db: Transaction) throws {
    let lease: (Instant, String?)? = try db.first(
      "SELECT started_at, cancel_reason FROM pacer_runs WHERE \(run.lease)")
    guard let (startedAt, requestedCancel) = lease else { return }
    let cancelReason: String? =
      outcome.ending == .succeeded
      ? nil : requestedCancel ?? (outcome.isWithdrawn ? outcome.result : nil)
    let result: String = cancelReason ?? outcome.result
    let state: String =
      cancelReason == nil ? outcome.ending.tally.rawValue : Run.State.cancelled.rawValue
    try db.run(
      """
      INSERT INTO pacer_run_attempts VALUES (\(run.key), \(run.attempt), \(startedAt), \(db.now),
        \(state), \(result), \(outcome.exitStatus), \(outcome.output))
      """)
    try catalog.services.logs.enrol(run, in: db)
    if cancelReason != nil { return try leave(run, as: .cancelled, result, in: db) }
    switch outcome.ending {
    case .succeeded:
      try leave(run, as: .succeeded, result, items: outcome.items, in: db)
      try follow([(run, outcome)], startedAt: startedAt, in: db)
    case .failed:
      try db.jobHealth.noteEnd(of: job.name, startedAt: startedAt, hasSucceeded: false)
      if let delay = retryDelay(after: run) {
        return try leave(run, as: .queued, result, until: db.now + delay, in: db)
      }
      try leave(run, as: .failed, result, in: db)
      let facts: JSON = ["attempts": run.attempt, "result": result]
      try raise(.failed, run: run.key, dueAt: run.scheduledAt, facts, in: db) { outcome.output }
      try startFollowers(ofFailed: run, outcome, in: db)
    case .interrupted(let cause): try putBack(run, after: cause, result, in: db)
    }
  }

  /// Records a successful attempt at each of these runs, which are still queued.
  func finish(unleased successes: ArraySlice<(run: Run, outcome: Outcome)>, in db: Transaction)
    throws
  {
    var rest: ArraySlice<(run: Run, outcome: Outcome)> = successes
    while let outcome = rest.first?.outcome {
      let alike: [RunKey] = rest.prefix {
        $0.outcome.items == outcome.items && $0.outcome.output == outcome.output
      }.map(\.run.key)
      rest = rest.dropFirst(alike.count)
      let rows: SQL = "id IN (SELECT value FROM \(table: alike))"
      try db.run(
        """
        UPDATE pacer_runs SET state = 'succeeded', attempt = attempt + 1, started_at = \(db.now),
          finished_at = \(db.now), run_at = NULL, timed_at = NULL, result = \(outcome.result),
          items = \(outcome.items), interruptions = 0
        WHERE \(rows)
        """)
      try db.run(
        """
        INSERT INTO pacer_run_attempts
        SELECT id, attempt, started_at, finished_at, state, result, NULL, \(outcome.output)
        FROM pacer_runs WHERE \(rows)
        """)
    }
    try follow(successes, startedAt: db.now, in: db)
  }

  private func follow(
    _ successes: ArraySlice<(run: Run, outcome: Outcome)>, startedAt: Instant, in db: Transaction
  ) throws {
    guard !successes.isEmpty else { return }
    try db.jobHealth.noteEnd(of: job.name, startedAt: startedAt, hasSucceeded: true)
    for (run, outcome) in successes { try tell(of: run, printing: outcome.output, in: db) }
    try noteSuccess(in: db)
    for (run, _) in successes { try startFollowers(of: run, in: db) }
  }

  /// Whether the run gets another attempt after this one.
  func repeats(_ run: Run, _ outcome: Outcome) -> Bool {
    switch outcome.ending {
    case .succeeded: false
    case .interrupted: true
    case .failed: retryDelay(after: run) != nil
    }
  }

  /// How long the run waits if this attempt fails; nil if that would be its end.
  func retryDelay(after run: Run) -> Span? {
    // Without a sound file, the policy is the one under which the attempt began.
    guard catalog[job.name] != nil, job.fault == nil else { return run.plannedRetryDelay }
    // Whoever runs a job by hand is waiting for this attempt's answer.
    let isByHand: Bool = run.trigger == .manual || run.trigger == .backfill
    guard !isByHand, run.countedAttempts <= job.policy.retries else { return nil }
    let item: String = "\(job.name)/\(run.scheduledAt)/\(run.payload ?? "")"
    return job.policy.backoff.delay(afterAttempt: run.countedAttempts, of: item)
  }

  /// Ends the attempt of a process that died. An attempt that has had no effects starts again
  /// without using a retry, up to `freeRestarts` times.
  func reclaim(_ run: Run, from owner: ProcessIdentity, hasEffects: Bool, in db: Transaction)
    throws -> Outcome
  {
    let cause: String = "its process (\(owner.pid)) died"
    var outcome: Outcome =
      if hasEffects {
        .failure(cause)
      } else if run.deaths < Self.freeRestarts {
        .interrupted(by: .death, cause)
      } else {
        .failure("\(cause), as did the \(run.deaths) before it")
      }
    outcome.output = try catalog.services.logs.tail(of: run, in: db)
    try finish(run, with: outcome, in: db)
    return outcome
  }

  private func leave(
    _ run: Run, as state: Run.State, _ result: String, until time: Instant? = nil,
    items: Int? = nil,
    in db: Transaction
  ) throws {
    try db.run(
      """
      UPDATE pacer_runs SET state = \(state), run_at = \(time), result = \(result),
        items = \(items), finished_at = \(state.isFinished ? db.now : nil), interruptions = 0,
        deaths = iif(\(state.isFinished), 0, deaths), owner = NULL, child = NULL,
        cancel_reason = NULL
      WHERE id = \(run.key)
      """)
  }

  /// Queues an interrupted run again, due at once. The runner's cooldown supplies the delay, in
  /// real time, so that it also runs out while a fake clock stands still.
  private func putBack(
    _ run: Run, after cause: Outcome.Interruption, _ result: String, in db: Transaction
  ) throws {
    let keepsPlace: Bool =
      run.trigger != .task || cause != .machine || run.interruptions < Self.interruptionsAtHead
    try db.run(
      """
      UPDATE pacer_runs SET state = 'queued', result = \(result),
        run_at = \(keepsPlace ? min(run.scheduledAt, db.now) : db.now),
        forgiven_attempts = forgiven_attempts + 1,
        interruptions = interruptions + \(cause != .shutdown), deaths = deaths + \(cause == .death),
        owner = iif(\(run.isReserved), owner, NULL), child = NULL
      WHERE id = \(run.key)
      """)
  }
}
