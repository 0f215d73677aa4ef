import PacerEngine
import PacerStore
import PacerSystem

struct RunCommand: Command {
  let manual: Manual = Manual(
    name: "run", operands: ["JOB"],
    summary: "Run one job now, with or without a daemon",
    details: """
      A deadline job settles only what is due, and tries its set-aside rows again. A paused job runs
      too.
      """,
    options: [.member],
    examples: ["pacer run quota-reset", "pacer run plan-refresh --member layla@example.com"])

  func run(_ call: Call) throws {
    let signals: Signals = try Signals()
    let session: Session = try call.open()
    let job: JobDefinition = try session.catalog.job(named: call.operands[0])
    let workplace: Workplace = Workplace(
      store: session.store, bell: try Bell(), trigger: .manual, member: try call.member(in: session)
    )
    let scheduler: Scheduler = Scheduler(
      [try session.catalog.activity(job, at: workplace)], at: workplace)
    try session.store.write { db in
      try db.setAside.release(job: job.name, member: workplace.member)
      try db.audit.record(
        "job.run", on: job.name.rawValue, by: call.actor, member: workplace.member)
    }
    try WorkReport(of: session.store) { try scheduler.settleAll(stoppingOn: signals) }.show(
      to: call)
  }
}
