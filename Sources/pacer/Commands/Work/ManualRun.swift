import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// One job, run by hand in this process.
struct ManualRun {
  let call: Call
  let period: ClosedRange<Instant>?
  let payload: Payload?
  let signals: Signals

  func perform(in session: Session) throws {
    let echo: Echo = Echo(output: call.wantsJSON ? 2 : 1, errors: 2)
    let (scheduler, runs): (Scheduler, [RunKey]?) = try request(in: session, echo: echo)
    guard let runs else {
      return try WorkReport(of: session.store) { try scheduler.settleAll(stoppingOn: signals) }
        .show(to: call)
    }
    try AttendedRuns(runs, scheduler: scheduler, signals: signals)
      .see(through: call, isBackfill: period != nil)
  }

  func rehearse(in session: Session) throws {
    try request(in: session, echo: nil).scheduler.settleAll(stoppingOn: signals)
  }

  /// A deadline job has no runs to reserve.
  private func request(in session: Session, echo: Echo?) throws -> (
    scheduler: Scheduler, runs: [RunKey]?
  ) {
    let job: JobDefinition = try session.catalog.job(named: call.operands[0])
    let unfit: [Option] = job.action == nil ? [.payload, RunCommand.from] : [.member]
    if let option = unfit.first(where: call.arguments.has) {
      throw Failure.input("\(job.name) takes no \(option.flag)", remedy: "Leave it out.")
    }
    var workplace: Workplace = Workplace(
      store: session.store, bell: try Bell(), trigger: .manual, member: try call.member(in: session)
    )
    workplace.echo = echo
    let scheduler: Scheduler = Scheduler(
      [try session.catalog.activity(job, at: workplace)], at: workplace)
    guard job.action != nil else {
      try session.store.write {
        try $0.jobStates.requestSweep(of: job.name, for: workplace.member, by: call.actor)
      }
      return (scheduler, nil)
    }
    // This clears away any run whose process has died, which would count as an overlap.
    try scheduler.settleAll()
    let queue: RunQueue = session.catalog.queue(of: job)
    let runs: [RunKey] = try session.store.write { db in
      if let period { return try queue.backfill(period, owner: .current, by: call.actor, in: db) }
      return try [queue.request(payload: payload, owner: .current, by: call.actor, in: db)]
        .compactMap { $0 }
    }
    return (scheduler, runs)
  }
}
