import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

struct RunCommand: Command {
  private static let from: Option = Option(
    "from", "TIME", help: "Fill in scheduled times from here")
  private static let to: Option = Option("to", "TIME", help: "Up to and with this (default now)")

  let manual: Manual = Manual(
    name: "run", operands: ["JOB"],
    summary: "Run one job now, with or without a daemon",
    details: """
      It runs in this process, even if the job is paused, shows the output as it comes, and exits 1
      if the job fails. A deadline job settles only what is due, and tries its set-aside rows again.
      A backfill runs each past scheduled time that has not succeeded, oldest first.
      """,
    options: [.member, .payload, from, to],
    examples: [
      "pacer run quota-reset", "pacer run plan-refresh --member layla@example.com",
      "pacer run export-ratings --from 2027-01-01 --to 2027-01-08",
    ])

  func run(_ call: Call) throws {
    let signals: Signals = try Signals()
    let (period, payload): (ClosedRange<Instant>?, Payload?) = (
      try period(call), try call.payload()
    )
    let session: Session = try call.open()
    let job: JobDefinition = try session.catalog.job(named: call.operands[0])
    let unfit: [Option] = job.action == nil ? [.payload, Self.from] : [.member]
    if let option = unfit.first(where: call.arguments.has) {
      throw Failure.input("\(job.name) takes no \(option.flag)", remedy: "Leave it out.")
    }
    var workplace: Workplace = Workplace(
      store: session.store, bell: try Bell(), trigger: .manual, member: try call.member(in: session)
    )
    workplace.echo = Echo(output: call.wantsJSON ? 2 : 1, errors: 2)
    let scheduler: Scheduler = Scheduler(
      [try session.catalog.activity(job, at: workplace)], at: workplace)
    guard job.action != nil else { return try sweep(job, with: scheduler, signals, for: call) }

    // This clears away any run whose process has died, which would count as an overlap.
    try scheduler.settleAll()
    let queue: RunQueue = session.catalog.queue(of: job)
    let runs: [RunKey] = try session.store.write { db in
      if let period { return try queue.backfill(period, owner: .current, by: call.actor, in: db) }
      return try [queue.request(payload: payload, owner: .current, by: call.actor, in: db)]
        .compactMap { $0 }
    }
    try AttendedRuns(runs, scheduler: scheduler, signals: signals)
      .see(through: call, isBackfill: period != nil)
  }

  private func sweep(
    _ job: JobDefinition, with scheduler: Scheduler, _ signals: Signals, for call: Call
  )
    throws
  {
    let (store, member): (Store, MemberKey?) = (
      scheduler.workplace.store, scheduler.workplace.member
    )
    try store.write { try $0.jobStates.requestSweep(of: job.name, for: member, by: call.actor) }
    try WorkReport(of: store) { try scheduler.settleAll(stoppingOn: signals) }.show(to: call)
  }

  private func period(_ call: Call) throws -> ClosedRange<Instant>? {
    guard call.arguments.has(Self.from) || call.arguments.has(Self.to) else { return nil }
    let start: Instant = try call.arguments.required(Self.from)
    let end: Instant = try call.arguments.value(Self.to) ?? .latest
    guard start <= end else { throw Failure.input("--from is after --to", remedy: "Swap them.") }
    guard !call.arguments.has(.payload) else {
      throw Failure.input("a backfill takes no --payload", remedy: "Leave it out.")
    }
    return start...end
  }
}
