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
  private let member: MemberKey?
  private let payload: Payload?
  private let period: ClosedRange<Instant>?
  private let actor: Actor

  /// `period` asks for each scheduled time in it that has not succeeded.
  package init(
    of name: String, in catalog: JobCatalog, member: MemberKey? = nil, payload: Payload? = nil,
    period: ClosedRange<Instant>? = nil, by actor: Actor
  ) throws {
    let job: JobDefinition = try catalog.job(named: name)
    if let fault = job.fault { throw fault }
    let unfit: [String?] =
      job.action == nil
      ? [payload.map { _ in "payload" }, period.map { _ in "times to fill in" }]
      : [member.map { _ in "member" }]
    if let given = unfit.compactMap({ $0 }).first {
      throw Failure.input("\(job.name) takes no \(given)", remedy: "Leave that out.")
    }
    queue = catalog.queue(of: job)
    (self.member, self.payload, self.period, self.actor) = (member, payload, period, actor)
  }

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
  package func perform(on store: Store, echo: Echo? = nil, stoppingOn signals: Signals? = nil)
    throws -> Report
  {
    let scheduler: Scheduler = try scheduler(on: store, echo: echo)
    var runs: [Run]?
    let work: [WorkDone] = try scheduler.measuring {
      // For an action, this clears away any run whose process has died, which would be an overlap.
      try scheduler.settleAll(stoppingOn: signals)
      guard job.action != nil else { return }
      runs = try attend(reserve(in: store), with: scheduler, signals: signals)
    }
    return Report(work: work, runs: runs)
  }

  /// For a caller that takes the steps itself. A deadline job's set-aside rows are tried again.
  package func scheduler(on store: Store, echo: Echo? = nil) throws -> Scheduler {
    var workplace: Workplace = Workplace(
      store: store, bell: try Bell(), trigger: .manual, member: member)
    workplace.echo = echo
    if job.action == nil {
      try store.write { db in
        try db.setAside.release(job: job.name, member: member)
        try db.audit.record("job.run", on: job.name.rawValue, by: actor, member: member)
      }
    }
    return Scheduler([try queue.catalog.activity(job, at: workplace)], at: workplace)
  }

  private func reserve(in store: Store) throws -> [RunKey] {
    if let period { return try queue.backfill(period, owner: .current, by: actor, in: store) }
    return try store.write {
      [try queue.request(payload: payload, owner: .current, by: actor, in: $0)].compactMap { $0 }
    }
  }

  private func attend(_ keys: [RunKey], with scheduler: Scheduler, signals: Signals?) throws
    -> [Run]
  {
    let store: Store = scheduler.workplace.store
    let sleeper: Sleeper = Sleeper(store: store)
    while true {
      try sleeper.mark()
      let outcome: Result<Instant?, any Error> = Result {
        try scheduler.settleAll(stoppingOn: signals)
      }
      let runs: [Run] = try store.read { db in try keys.map(db.runs.get) }
      let unfinished: [RunKey] = runs.filter { !$0.state.isFinished }.map(\.key)
      if unfinished.isEmpty { return runs }
      if case .success = outcome, !scheduler.isShuttingDown {
        // Another process has the job's one slot.
        try sleeper.sleep(for: nil, orUntil: [signals?.descriptor].compactMap { $0 })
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
