import PacerStore
import PacerSystem
import PacerTime

/// Starts the runs of every job, each on its own thread, and records how they end. Its cost follows
/// the jobs that have runs queued, not the number of jobs.
final class Runner: Activity {
  let name: JobName = "(runs)"
  var mayStart: Bool = true
  private(set) var setbacks: [JobName: Setback] = [:]
  private let catalog: JobCatalog
  private let workplace: Workplace
  /// Set in an admin's own process, which does only the runs of this job that it has reserved.
  private let attended: JobName?
  private let connections: RunConnections = RunConnections()
  private var schedules: Schedules
  private var attempts: [RunKey: Attempt] = [:]
  private let results: Mailbox<(Attempt, Outcome)> = Mailbox()
  /// Kept until a commit has taken them, so that a full disk loses no result.
  private var unrecorded: [(attempt: Attempt, outcome: Outcome)] = []
  private var leases: LeaseWatch
  /// The jobs that had a run due at the last look, which spares the turn a search under the lock.
  private var ready: [Runs.Head] = []

  /// What one commit brought about. None of it is acted on until that has succeeded.
  private struct Changes {
    var claimed: [Run] = []
    var failures: [(job: JobName, error: any Error)] = []
    var reclaimed: Set<JobName> = []
    /// The attempts of dead processes, and how each was ended.
    var orphans: [(run: Run, outcome: Outcome)] = []
  }

  private static let longestRest: Span = .seconds(16)

  init(of catalog: JobCatalog, attending job: JobName? = nil, at workplace: Workplace) {
    self.catalog = catalog
    self.workplace = workplace
    attended = job
    schedules = Schedules(of: catalog)
    leases = LeaseWatch(
      owners: "SELECT DISTINCT owner FROM \(Runs.leased(of: job))", in: workplace.store)
  }

  var inFlight: Int { attempts.count }

  private var reservation: ProcessIdentity? { attended == nil ? nil : .current }

  func nextDue(in db: Transaction) throws -> Instant? {
    try collectResults(in: db)
    for key in attempts.isEmpty ? [] : try db.runs.beingCancelled() {
      attempts[key]?.requestStop(.cancelled)
    }
    let start: Instant? = mayStart ? try nextStart(in: db) : nil
    if try !unrecorded.isEmpty || leases.findsDeadOwner(in: db) { return db.now }
    return start
  }

  func takeTurn() throws {
    var planned: Schedules = schedules
    let changes: Changes = try workplace.store.write { db in
      var changes: Changes = Changes()
      for (attempt, outcome) in unrecorded {
        try end(attempt.run.key, in: db) {
          try attempt.queue.finish(attempt.run, with: outcome, in: db)
        }
      }
      for owner in leases.deadOwners { try reclaim(from: owner, &changes, in: db) }
      guard mayStart else { return changes }
      let holds: Holds = try holds(in: db)
      var heads: [Runs.Head] = ready
      for (job, error) in attended == nil ? try planned.queueDue(holds, in: db) : [] {
        if let error { changes.failures.append((job, error)) }
        heads += try db.runs.heads(of: job).filter { $0.runAt <= db.now }
      }
      try claim(from: heads, &changes, holds, in: db)
      return changes
    }
    schedules = planned
    leases.forget()
    for (attempt, outcome) in unrecorded { note(outcome, of: attempt.run) }
    unrecorded = []
    for (run, outcome) in changes.orphans { report(outcome, of: run) }
    for job in changes.reclaimed { rest(job, after: Self.death) }
    for (job, error) in changes.failures {
      Log.error("will try again", ["work": job, "error": "\(error)"])
      rest(job, after: error)
    }
    for run in changes.claimed { start(run) }
  }

  func shutDown() {
    for attempt in attempts.values { attempt.requestStop(.shuttingDown) }
  }

  /// `SQL=` records its own success, and that is not worth another turn at the lock.
  private func collectResults(in db: Transaction) throws {
    unrecorded += results.takeAll().map { (attempt: $0.0, outcome: $0.1) }
    while let (attempt, outcome) = unrecorded.first,
      try !db.exists("SELECT 1 FROM pacer_runs WHERE \(attempt.run.lease)")
    {
      note(outcome, of: attempt.run)
      unrecorded.removeFirst()
    }
  }

  private static let death: Failure = Failure.work("its process died").because(.passing)

  /// An admin's own run goes ahead even when the job is paused or waiting.
  private func holds(in db: Transaction) throws -> Holds {
    var holds: Holds = attended == nil ? try Holds(in: db) : Holds()
    holds.resting = Set(setbacks.filter(\.value.isResting).keys)
    return holds
  }

  private func startable(_ name: JobName, _ holds: Holds) -> JobDefinition? {
    guard let job = catalog[name], job.action != nil, !holds.stop(name) else {
      return nil
    }
    return job.isRunnable || name == attended ? job : nil
  }

  private func nextStart(in db: Transaction) throws -> Instant? {
    let holds: Holds = try holds(in: db)
    var due: Instant? = attended == nil ? try schedules.nextDue(holds, in: db) : nil
    ready = try db.runs.heads(of: attended, reservedFor: reservation).filter { head in
      guard let job = startable(head.job, holds) else { return false }
      let start: Instant = max(head.runAt, holds.endOfWait(for: job) ?? .earliest)
      if start > db.now { due.lower(to: start) }
      return start <= db.now
    }
    if !ready.isEmpty {
      let capacity: Capacity = try Capacity(most: catalog.surroundings.mostRuns, in: db)
      let hasRoom: Bool = ready.contains { head in
        catalog[head.job].map(capacity.room) ?? 0 > 0 && capacity.admits(deaths: head.deaths)
      }
      if hasRoom { return db.now }
    }
    if due ?? .latest > db.now { forgetSetbacks(outside: holds.resting) }
    return due
  }

  private func claim(
    from heads: [Runs.Head], _ changes: inout Changes, _ holds: Holds, in db: Transaction
  )
    throws
  {
    // A job that is about to rest must not take up again what has just been put back.
    let setBack: Set<JobName> = changes.reclaimed.union(
      unrecorded.filter { $0.outcome.ending == .interrupted(.machine) }.map(\.attempt.run.job))
    var capacity: Capacity = try Capacity(most: catalog.surroundings.mostRuns, in: db)
    for head in heads.sorted(by: { $0.runAt < $1.runAt }) {
      guard let job = startable(head.job, holds), holds.endOfWait(for: job) == nil,
        !setBack.contains(job.name), capacity.room(for: job) > 0
      else { continue }
      let claimed: Result<[Run], any Error> = try db.isolating {
        try catalog.queue(of: job).claim(reservedFor: reservation, within: &capacity, in: db)
      }
      if case .failure(let error) = claimed { changes.failures.append((job.name, error)) }
      guard case .success(let runs) = claimed, !runs.isEmpty else { continue }
      changes.claimed += runs
      EngineMetrics.lateness.observe(
        seconds: (db.now - head.runAt).inSeconds, ["job": job.name.rawValue])
      if capacity.isUsedUp || !db.hasTimeLeft { break }
    }
  }

  private func reclaim(from owner: ProcessIdentity, _ changes: inout Changes, in db: Transaction)
    throws
  {
    let owned: SQL = "\(Runs.leased(of: attended)) AND owner = \(owner)"
    let reserved: SQL = "SELECT id FROM \(owned) AND state = 'queued'"
    try db.run("UPDATE pacer_runs SET owner = NULL WHERE id IN (\(reserved))")
    let orphans: [(RunKey, JobName, ProcessIdentity?, Bool)] = try db.all(
      "SELECT id, job, child, has_effects FROM \(owned) AND state = 'running'")
    for (key, job, child, hasEffects) in orphans {
      try end(key, in: db) {
        // Its supervisor has seen to this, unless that was killed too.
        try child?.killGroup()
        let run: Run = try db.runs.get(key)
        let outcome: Outcome = try catalog.queue(ofAny: job).reclaim(
          run, from: owner, hasEffects: hasEffects, in: db)
        changes.orphans.append((run, outcome))
      }
      if !hasEffects { changes.reclaimed.insert(job) }
    }
  }

  /// A run whose end cannot be recorded must not stay leased, nor hold up the others.
  private func end(_ run: RunKey, in db: Transaction, _ record: () throws -> Void) throws {
    guard case .failure(let error) = try db.isolating(record) else { return }
    Log.error("cannot record the end of a run", ["run": run, "error": "\(error)"])
    try db.run(
      """
      UPDATE pacer_runs SET state = 'failed', result = \("\(error)" as String),
        finished_at = \(db.now), owner = NULL, child = NULL
      WHERE id = \(run) AND state = 'running'
      """)
  }

  private func report(_ outcome: Outcome, of run: Run) {
    EngineMetrics.outcomes.add(1, ["job": run.job.rawValue, "outcome": outcome.ending.name])
    let fields: JSON = ["job": run.job, "run": run.key, "result": outcome.result]
    let text: String = outcome.ending.name
    if outcome.ending == .succeeded { Log.info(text, fields) } else { Log.warn(text, fields) }
  }

  private func note(_ outcome: Outcome, of run: Run) {
    attempts[run.key] = nil
    report(outcome, of: run)
    switch outcome.ending {
    case .interrupted(.machine):
      rest(run.job, after: Failure.work(outcome.result).because(.passing))
    case .interrupted: break
    case .succeeded, .failed:
      setbacks[run.job] = nil
      workplace.runCount.add(runOf: run.job, items: outcome.items)
    }
  }

  /// Attempts that were in flight together are one setback.
  private func rest(_ job: JobName, after error: any Error) {
    guard setbacks[job]?.isResting != true else { return }
    setbacks[job] = Setback(error, following: setbacks[job], longestRest: Self.longestRest)
  }

  /// For when nothing is due: a job that has rested and has nothing going has nothing to try again.
  private func forgetSetbacks(outside resting: Set<JobName>) {
    setbacks = setbacks.filter { job, _ in
      resting.contains(job) || attempts.values.contains { $0.run.job == job }
    }
  }

  private func start(_ run: Run) {
    let queue: RunQueue = catalog.queue(ofAny: run.job)
    guard let action = queue.job.action else { return }
    let attempt: Attempt = Attempt(
      run: run, queue: queue, location: workplace.store.location, connections: connections,
      echo: workplace.echo)
    attempts[run.key] = attempt
    Log.info("started", ["job": run.job, "run": run.key, "attempt": run.attempt])
    do {
      try Thread.detach { [results, bell = workplace.bell] in
        results.post((attempt, action.outcome(of: attempt)))
        bell.ring()
      }
    } catch {
      results.post((attempt, .interrupted(by: .machine, "\(error)")))
    }
  }
}
