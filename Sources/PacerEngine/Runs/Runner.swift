import PacerStore
import PacerSystem
import PacerTime

/// Starts the runs of every job, each on its own thread unless it can share a commit, and records
/// how they end. Its cost follows the jobs that have runs queued, not the number of jobs.
final class Runner: Activity {
  let name: JobName = "(runs)"
  var mayStart: Bool = true
  private(set) var cooldowns: [JobName: Cooldown] = [:]
  /// Whether its last batch did nothing but brief runs that changed nothing.
  private(set) var hasOnlyMadeHistory: Bool = false
  private let catalog: JobCatalog
  private let context: SchedulerContext
  /// Set in an admin's own process, which does only the runs of this job that it has reserved.
  private let attended: JobName?
  /// The only job whose leases it takes back, if not all.
  private let watched: JobName?
  private var schedules: Schedules
  private var shared: SharedCommit = .init()
  private var flight: Flight
  private var leases: LeaseWatch
  /// The jobs that had a run due at the last `nextDue`, so that `runBatch` need not search for them
  /// while it holds the write lock.
  private var ready: [Runs.Head] = []

  /// What one commit brought about. None of it is acted on until that has succeeded.
  private struct Changes {
    var claimed: [Run] = []
    var sharers: [JobName: SharedCommit.Sharer] = [:]
    var shares: [SharedCommit.Share] = []
    /// One for each of the commands that are starting.
    var starts: [Result<Void, any Error>] = []
    var failures: [(job: JobName, error: any Error)] = []
    var reclaimed: Set<JobName> = []
    var skipped: [Run] = []
    /// The attempts of dead processes, and how each was ended.
    var orphans: [(run: Run, outcome: Outcome)] = []
  }

  /// A run whose process has died.
  private struct Orphan: Decodable {
    let id: RunKey
    let job: JobName
    let child: ProcessIdentity?
    let hasEffects: Bool
  }

  private static let longestRest: Span = .seconds(16)

  init(of catalog: JobCatalog, attending job: JobName? = nil, in context: SchedulerContext) {
    self.catalog = catalog
    self.context = context
    flight = Flight(in: context)
    attended = job
    // A dead process may hold the job's lock with a run of any job.
    watched = job.flatMap { catalog[$0]?.policy.locks.isEmpty == false ? nil : $0 }
    schedules = Schedules(of: catalog)
    leases = LeaseWatch(
      owners: "SELECT DISTINCT owner FROM \(Runs.leased(of: watched))", in: context.store)
  }

  var inFlight: Int { flight.count }

  private var log: Log { context.store.log }
  private var reservation: ProcessIdentity? { attended == nil ? nil : .current }

  func nextDue(in db: Transaction) throws -> Instant? {
    for (attempt, outcome) in try flight.survey(in: db) { note(outcome, of: attempt.run) }
    let start: Instant? = mayStart ? try nextStart(in: db) : nil
    if try flight.needsCommit || leases.findsDeadOwner(in: db) { return db.now }
    return start
  }

  func runBatch() throws {
    hasOnlyMadeHistory = false
    flight.gather()
    var planned: Schedules = schedules
    let changes: Changes
    do {
      changes = try commit(&planned)
    } catch is SharedCommit.Undone {
      return
    }
    schedules = planned
    act(on: changes)
    let writers: [SharedCommit.Sharer] = changes.sharers.values.filter(\.action.writes)
    for share in try shared.commit(writers, in: context) { note(share) }
  }

  private func commit(_ planned: inout Schedules) throws -> Changes {
    try context.store.write { db in
      var changes = Changes()
      for (attempt, outcome) in flight.unrecorded {
        try end(attempt.run.key, in: db) {
          try attempt.queue.finish(attempt.run, with: outcome, in: db)
        }
      }
      changes.starts = try flight.starting.map { start in
        try db.isolating { try start.attempt.queue.noteStart(of: start, in: db) }
      }
      for owner in leases.deadOwners { try reclaim(from: owner, &changes, in: db) }
      guard mayStart else { return changes }
      let holds: Holds = try holds(in: db)
      var heads: [Runs.Head] = ready
      for (job, outcome) in attended == nil ? try planned.queueDue(holds, in: db) : [] {
        switch outcome {
        case .success(let skipped): changes.skipped += skipped
        case .failure(let error): changes.failures.append((job, error))
        }
        heads += try db.runs.heads(of: job).filter { $0.runAt <= db.now }
      }
      try claim(from: heads, &changes, holds, in: db)
      changes.shares = try shared.perform(
        changes.sharers.values.filter { !$0.action.writes }, in: db)
      return changes
    }
  }

  private func act(on changes: Changes) {
    hasOnlyMadeHistory =
      flight.count == 0 && leases.deadOwners.isEmpty
      && changes.claimed.isEmpty && changes.skipped.isEmpty && changes.failures.isEmpty
      && !changes.sharers.values.contains(where: \.action.writes) && !changes.shares.isEmpty
      && !changes.shares.contains(where: \.hasEffects)
    leases.forget()
    for (attempt, outcome) in flight.recorded(changes.starts) { note(outcome, of: attempt.run) }
    for (run, outcome) in changes.orphans { report(outcome, of: run) }
    for run in changes.skipped { context.store.report(.skipped, of: run, saying: run.result) }
    for job in changes.reclaimed { rest(job, after: Self.death) }
    for (job, error) in changes.failures {
      log.error("will try again", ["work": job, "error": "\(error)"])
      rest(job, after: error)
    }
    for run in changes.claimed { flight.start(run, of: catalog.queue(ofAny: run.job)) }
    for share in changes.shares { note(share) }
  }

  func shutDown(after wait: Span) { flight.shutDown(after: wait) }

  private static let death: Failure = Failure.work("its process died").because(.passing)

  /// An admin's own run goes ahead even when the job is paused or waiting.
  private func holds(in db: Transaction) throws -> Holds {
    var holds: Holds = attended == nil ? try Holds(in: db) : Holds()
    holds.resting = Set(cooldowns.filter(\.value.isResting).keys)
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
      let capacity = try Capacity(most: catalog.services.mostRuns, in: db)
      let hasRoom: Bool = ready.contains { head in
        catalog[head.job].map(capacity.room) ?? 0 > 0 && capacity.admits(deaths: head.deaths)
      }
      if hasRoom { return db.now }
    }
    if due ?? .latest > db.now { forgetCooldowns(outside: holds.resting) }
    return due
  }

  private func claim(
    from heads: [Runs.Head], _ changes: inout Changes, _ holds: Holds, in db: Transaction
  )
    throws
  {
    // These jobs begin a cooldown after this commit, so must not claim the runs just put back.
    let aboutToRest: Set<JobName> = changes.reclaimed.union(
      flight.unrecorded.filter { $0.outcome.ending == .interrupted(.machine) }.map(
        \.attempt.run.job))
    var capacity = try Capacity(most: catalog.services.mostRuns, in: db)
    for head in heads.sorted(by: { $0.runAt < $1.runAt }) {
      guard let job = startable(head.job, holds), holds.endOfWait(for: job) == nil,
        !aboutToRest.contains(job.name), capacity.room(for: job) > 0
      else { continue }
      let queue: RunQueue = catalog.queue(of: job)
      if attended == nil, head.deaths == 0, let sharer = SharedCommit.Sharer(queue) {
        changes.sharers[job.name] = sharer
        continue
      }
      let claimed: Result<[Run], any Error> = try db.isolating {
        try queue.claim(reservedFor: reservation, within: &capacity, in: db)
      }
      if case .failure(let error) = claimed { changes.failures.append((job.name, error)) }
      guard case .success(let runs) = claimed, !runs.isEmpty else { continue }
      changes.claimed += runs
      context.store.noteLateness(db.now - head.runAt, of: job.name)
      if capacity.isUsedUp || !db.hasTimeLeft { break }
    }
  }

  private func reclaim(from owner: ProcessIdentity, _ changes: inout Changes, in db: Transaction)
    throws
  {
    let owned: SQL = "\(Runs.leased(of: watched)) AND owner = \(owner)"
    let reserved: SQL = "SELECT id FROM \(owned) AND state = 'queued'"
    try db.run("UPDATE pacer_runs SET owner = NULL WHERE id IN (\(reserved))")
    let orphans: [Orphan] = try db.records(
      "SELECT id, job, child, has_effects FROM \(owned) AND state = 'running'")
    for orphan in orphans {
      try end(orphan.id, in: db) {
        // The command's supervisor has already killed it, unless the supervisor was killed too.
        try orphan.child?.killGroup()
        let run: Run = try db.runs.get(orphan.id)
        let outcome: Outcome = try catalog.queue(ofAny: orphan.job).reclaim(
          run, from: owner, hasEffects: orphan.hasEffects, in: db)
        changes.orphans.append((run, outcome))
      }
      if !orphan.hasEffects { changes.reclaimed.insert(orphan.job) }
    }
  }

  /// A run whose end cannot be recorded must not stay leased, nor hold up the others.
  private func end(_ run: RunKey, in db: Transaction, _ record: () throws -> Void) throws {
    guard case .failure(let error) = try db.isolating(record) else { return }
    log.error("cannot record the end of a run", ["run": run, "error": "\(error)"])
    try db.run(
      """
      UPDATE pacer_runs SET state = 'failed', result = \("\(error)" as String),
        finished_at = \(db.now), owner = NULL, child = NULL
      WHERE id = \(run) AND state = 'running'
      """)
  }

  private func report(_ outcome: Outcome, of run: Run) {
    context.store.report(outcome.ending.tally, of: run, saying: outcome.result)
  }

  private func note(_ outcome: Outcome, of run: Run) {
    report(outcome, of: run)
    switch outcome.ending {
    case .interrupted(.machine):
      rest(run.job, after: Failure.work(outcome.result).because(.passing))
    case .interrupted: break
    case .succeeded, .failed:
      cooldowns[run.job] = nil
      context.runCount.add(runOf: run.job, items: outcome.items)
    }
  }

  private func note(_ share: SharedCommit.Share) {
    cooldowns[share.job] = nil
    context.store.noteLateness(share.lateness, of: share.job)
    context.store.report(share.successes)
    for (_, outcome) in share.successes {
      context.runCount.add(runOf: share.job, items: outcome.items)
    }
  }

  /// Starts a cooldown unless one is running, so that attempts which fail together count once.
  private func rest(_ job: JobName, after error: any Error) {
    guard cooldowns[job]?.isResting != true else { return }
    cooldowns[job] = Cooldown(error, following: cooldowns[job], longestRest: Self.longestRest)
  }

  /// Call when nothing is due. Drops each cooldown that has run out, unless its job has an attempt
  /// in flight, since such a job has nothing left to retry.
  private func forgetCooldowns(outside resting: Set<JobName>) {
    cooldowns = cooldowns.filter { job, _ in resting.contains(job) || flight.hasAttempt(of: job) }
  }
}
