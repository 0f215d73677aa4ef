import PacerStore
import PacerSystem
import PacerTime

/// One job, run by hand from the command line or through the API. It goes ahead even if the job is
/// paused or waiting.
package struct ManualRun {
  package struct Report {
    /// With what was settled for other jobs on the way.
    package let work: [WorkDone]
    /// An action's runs, each at its end. Nil for a deadline job.
    package let runs: [Run]?
  }

  private let queue: RunQueue
  private let subject: SubjectKey?
  private let payload: Payload?
  private let period: ClosedRange<Instant>?
  private let actor: Actor

  /// `period` asks for each scheduled time in it that has not succeeded.
  package init(
    of name: String, in catalog: JobCatalog, subject: SubjectKey? = nil, payload: Payload? = nil,
    period: ClosedRange<Instant>? = nil, by actor: Actor
  ) throws {
    let job: JobDefinition = try catalog.job(named: name)
    if let fault = job.fault { throw fault }
    let unfit: [String?] =
      job.isSweep
      ? [payload.map { _ in "payload" }, period.map { _ in "times to fill in" }]
      : [subject.map { _ in "member" }]
    if let given = unfit.compactMap({ $0 }).first {
      throw Failure.input("\(job.name) takes no \(given)", remedy: "Leave that out.")
    }
    queue = catalog.queue(of: job)
    (self.subject, self.payload, self.period, self.actor) = (subject, payload, period, actor)
  }

  /// Set in a daemon, whose own runner then does the tasks that a rule queues.
  package var isInDaemon: Bool = false

  package var job: JobDefinition { queue.job }

  /// Leaves an action's run for the daemon to start.
  package func enqueue(in db: Transaction) throws -> RunKey? {
    guard job.isEnabled else {
      throw Failure.input("\(job.name) is disabled, so the daemon would never start it")
        .because(.wrongState)
    }
    return try queue.request(payload: payload, owner: nil, by: actor, in: db)
  }

  /// Does the work on this thread. It returns or throws only once nothing is left in flight.
  package func perform(
    on store: Store, echo: Echo? = nil, stoppingOn stop: (any StopRequest)? = nil
  )
    throws -> Report
  {
    let scheduler: Scheduler = try scheduler(on: store, echo: echo)
    var runs: [Run]?
    let work: [WorkDone] = try scheduler.measuring {
      // For an action, this clears away any run whose process has died, which would be an overlap.
      try scheduler.settleAll(stoppingOn: stop)
      guard !job.isSweep else { return }
      runs = try attend(reserve(in: store), with: scheduler, stop: stop)
    }
    return Report(work: work, runs: runs)
  }

  /// For a caller that takes the steps itself. A deadline job's set-aside rows are tried again.
  package func scheduler(on store: Store, echo: Echo? = nil) throws -> Scheduler {
    var context = SchedulerContext(
      store: store, wakeup: try Wakeup(), trigger: .manual, subject: subject)
    (context.echo, context.isResident) = (echo, isInDaemon)
    if job.isSweep { try releaseRows(in: store) }
    let hasTasks: Bool = job.isSweep && job.action != nil
    return Scheduler(
      [try queue.catalog.activity(job, in: context)]
        + (hasTasks ? [Runner(of: queue.catalog, attending: job.name, in: context)] : []),
      in: context)
  }

  private func releaseRows(in store: Store) throws {
    // Counted first, since a daemon may set them aside again as fast as they are released.
    var left: Int = try store.write { db in
      if let rule = job.rule { _ = try queue.catalog.bind(rule, in: db).get() }
      try db.audit.record("job.run", on: job.name.rawValue, by: actor, about: subject)
      return try db.setAside.count(job: job.name)
    }
    guard left > 0 else { return }
    try store.writeInBatches { db, limit in
      let count: Int = try db.setAside.release(
        job: job.name, subject: subject, limit: min(limit, left))
      left -= count
      return count
    }
  }

  private func reserve(in store: Store) throws -> [RunKey] {
    if let period { return try queue.backfill(period, owner: .current, by: actor, in: store) }
    return try store.write {
      [try queue.request(payload: payload, owner: .current, by: actor, in: $0)].compactMap { $0 }
    }
  }

  private func attend(_ keys: [RunKey], with scheduler: Scheduler, stop: (any StopRequest)?) throws
    -> [Run]
  {
    let store: Store = scheduler.context.store
    let sleeper = Sleeper(store: store)
    var knownWait: String?
    while true {
      try sleeper.mark()
      let outcome: Result<Instant?, any Error> = Result {
        try scheduler.settleAll(stoppingOn: stop)
      }
      let runs: [Run] = try store.read { db in try keys.map(db.runs.get) }
      let unfinished: [RunKey] = runs.filter { !$0.state.isFinished }.map(\.key)
      if unfinished.isEmpty { return runs }
      if case .success = outcome, !scheduler.isShuttingDown {
        // Runs of another process have the job's lock or fill its concurrency, so wait for them.
        if let wait = try store.read(queue.lockWait), wait != knownWait {
          scheduler.context.echo?.note("Waiting for \(wait).")
          knownWait = wait
        }
        try sleeper.sleep(for: nil, orUntil: [stop?.wakeup].compactMap { $0 })
        continue
      }
      // Left reserved, they would pass to the daemon after the admin was told that they failed.
      try store.write { db in
        for key in unfinished {
          try db.runs.cancel(where: "id = \(key)", reason: "cancelled by \(actor)")
        }
      }
      _ = try outcome.get()
      return try store.read { db in try keys.map(db.runs.get) }
    }
  }
}
