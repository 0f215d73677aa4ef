import PacerStore
import PacerSystem
import PacerTime

/// Starts one job's runs, each on its own thread, and records how they end.
final class Runner: Activity {
  var mayStart: Bool = true
  private let action: any Action
  private let queue: RunQueue
  private let workplace: Workplace
  private let spare: SpareStore
  private var attempts: [RunKey: Attempt] = [:]
  private let results: Mailbox<(RunKey, Outcome)> = Mailbox()
  /// Kept until a commit has taken them, so that a full disk loses no result.
  private var unrecorded: [(run: RunKey, outcome: Outcome)] = []
  private var leases: LeaseWatch

  init(_ action: any Action, queue: RunQueue, at workplace: Workplace) {
    self.action = action
    self.queue = queue
    self.workplace = workplace
    spare = SpareStore(for: workplace.store.location)
    leases = LeaseWatch(
      owners: """
        SELECT DISTINCT owner FROM pacer_runs INDEXED BY pacer_runs_owned
        WHERE job = \(queue.job.name) AND owner IS NOT NULL
        """)
  }

  var name: JobName { queue.job.name }
  var inFlight: Int { attempts.count }

  /// An admin's own process does only the runs that it reserved.
  private var isAttended: Bool { workplace.trigger == .manual }
  private var reservation: ProcessIdentity? { isAttended ? .current : nil }

  func nextDue(in db: Transaction) throws -> Instant? {
    unrecorded += results.takeAll().map { (run: $0.0, outcome: $0.1) }
    for attempt in attempts.values where try db.runs.isBeingCancelled(attempt.run.key) {
      attempt.requestStop(.cancelled)
    }
    if try !unrecorded.isEmpty || leases.findsDeadOwner(in: db) { return db.now }
    guard mayStart else { return nil }
    var due: Instant? = try queue.nextStart(reservedFor: reservation, in: db)
    if !isAttended { due.lower(to: try queue.nextScheduled(in: db)) }
    return due
  }

  func takeTurn() throws {
    let claimed: [Run] = try workplace.store.write { db in
      for (key, outcome) in unrecorded {
        guard let attempt = attempts[key] else { continue }
        try queue.finish(attempt.run, with: outcome, stop: attempt.stop, in: db)
      }
      for owner in leases.deadOwners { try queue.reclaim(from: owner, in: db) }
      guard mayStart else { return [] }
      if !isAttended { try queue.queueScheduled(in: db) }
      if let due = try queue.nextStart(reservedFor: reservation, in: db), due <= db.now {
        EngineMetrics.lateness.observe(seconds: (db.now - due).inSeconds, ["job": name.rawValue])
      }
      return try queue.claim(reservedFor: reservation, in: db)
    }
    for (key, outcome) in unrecorded {
      attempts[key] = nil
      EngineMetrics.outcomes.add(
        1, ["job": name.rawValue, "outcome": outcome.isSuccess ? "succeeded" : "failed"])
      let fields: JSON = ["job": name, "run": key, "result": outcome.result]
      if outcome.isSuccess { Log.info("succeeded", fields) } else { Log.warn("failed", fields) }
    }
    unrecorded = []
    leases.forget()
    for run in claimed { start(run) }
  }

  func shutDown() {
    for attempt in attempts.values { attempt.requestStop(.shuttingDown) }
  }

  private func start(_ run: Run) {
    let attempt: Attempt = Attempt(
      run: run, queue: queue, location: workplace.store.location, spare: spare, echo: workplace.echo
    )
    attempts[run.key] = attempt
    Log.info("started", ["job": name, "run": run.key, "attempt": run.attempt])
    do {
      try Thread.detach { [action, results, bell = workplace.bell] in
        let outcome: Outcome = action.outcome(of: attempt)
        attempt.spare.refill()
        results.post((run.key, outcome))
        bell.ring()
      }
    } catch {
      results.post((run.key, .failure("\(error)")))
    }
  }
}
