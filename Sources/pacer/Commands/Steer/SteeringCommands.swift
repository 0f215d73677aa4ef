import PacerEngine
import PacerStore
import PacerSystem

struct PauseCommand: Command {
  let manual: Manual = .init(
    name: "pause", operands: ["JOB"],
    summary: "Stop a job from starting work, until it is resumed",
    details: """
      A run that is going carries on. Rules still hold: with quota-reset paused, a member's own
      request settles their reset.
      """,
    examples: ["pacer pause outbox"])

  func run(_ call: Call) throws { try setPaused(true, by: call) }
}

struct ResumeCommand: Command {
  let manual: Manual = .init(
    name: "resume", operands: ["JOB"],
    summary: "Let a paused job work again",
    details: "Scheduled times that passed in the meantime follow the job's Missed policy.",
    examples: ["pacer resume outbox"])

  func run(_ call: Call) throws { try setPaused(false, by: call) }
}

private func setPaused(_ isPaused: Bool, by call: Call) throws {
  let runtime: Runtime = try call.openDespiteMistakes()
  let job: JobName = try runtime.jobName(call.operands[0])
  let result: PauseResult = try runtime.store.write {
    try $0.jobStates.setPaused(isPaused, job: job, by: call.actor)
  }
  try call.show(
    result,
    orText: "\(job) is \(result.changed ? "now" : "already") \(isPaused ? "paused" : "active").")
}

struct CancelCommand: Command {
  let manual: Manual = .init(
    name: "cancel", operands: ["RUN"],
    summary: "Stop a run, named by its id or its job",
    details: """
      The process that holds the run stops it: a command gets SIGTERM and then SIGKILL, and SQL is
      rolled back. A request under way is not cut short. A cancelled run is not retried.
      """,
    examples: ["pacer cancel 42", "pacer cancel export-ratings"])

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.openDespiteMistakes()
    let target: String = call.operands[0]
    let count: Int = try runtime.store.write { db in
      guard let id = Int64(target) else {
        let job: JobName = try runtime.catalog.name(target, in: db)
        let queue: RunQueue =
          try runtime.catalog[job] == nil
          ? runtime.catalog.queue(ofAny: job) : runtime.catalog.queue(named: target)
        return try queue.cancelRunning(by: call.actor, in: db)
      }
      try db.runs.cancel(RunKey(rawValue: id), by: call.actor)
      return 1
    }
    try call.show(
      ["cancelled": count] as JSON,
      orText: count == 0
        ? "\(target) is not running. To cancel a run that waits, give its id from 'pacer runs'."
        : "Cancelled \(count.counting("run")).")
  }
}
