import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Option {
  fileprivate static let allJobs: Option = .init("all", help: "Every job, the built-in ones too")
}

struct PauseCommand: Command {
  private static let until: Option = .init(
    "until", "TIME", help: "Resume at this time, or after a while such as 2h")

  let manual: Manual = .init(
    name: "pause", operands: ["[JOB]"],
    summary: "Stop a job from starting work, until it is resumed",
    details: """
      A run that is going carries on. Rules still hold: with quota-reset paused, a member's own
      request settles their reset. --all stops the outbox too, unless you then resume that.
      """,
    options: [.allJobs, until],
    examples: ["pacer pause outbox", "pacer pause --all --until 2h"])

  func run(_ call: Call) throws {
    try setPaused(true, until: call.arguments.value(Self.until), by: call)
  }
}

struct ResumeCommand: Command {
  let manual: Manual = .init(
    name: "resume", operands: ["[JOB]"],
    summary: "Let a paused job work again",
    details: """
      Scheduled times that passed in the meantime follow the job's Missed policy. --all ends a pause
      of all jobs, and leaves any that was paused by its name.
      """,
    options: [.allJobs],
    examples: ["pacer resume outbox", "pacer resume --all"])

  func run(_ call: Call) throws { try setPaused(false, until: nil, by: call) }
}

private func setPaused(_ isPaused: Bool, until end: PauseEnd?, by call: Call) throws {
  guard call.operands.isEmpty == call.arguments.has(.allJobs) else {
    throw Failure.input(
      call.operands.isEmpty ? "JOB is missing" : "a job and --all are both given",
      remedy: "Name one job, or give --all.")
  }
  let runtime: Runtime = try call.openDespiteMistakes()
  guard let job = try call.operands.first.map(runtime.jobName) else {
    return try setAllPaused(isPaused, until: end, in: runtime, by: call)
  }
  let (result, pauses): (PauseResult, Pauses) = try runtime.store.write { db in
    let until: Instant? = end?.time(from: db.now)
    return (
      try db.jobStates.setPaused(isPaused, job: job, until: until, by: call.actor),
      try db.jobStates.pauses()
    )
  }
  // A pause of all jobs may outlast its own.
  let state: String =
    pauses.end(of: job).map { $0 == .latest ? "paused" : "paused until \($0)" } ?? "active"
  try call.show(result, orText: "\(job) is \(result.changed ? "now" : "already") \(state).")
}

private func setAllPaused(
  _ isPaused: Bool, until end: PauseEnd?, in runtime: Runtime, by call: Call
) throws {
  let (time, paused): (Instant?, [JobName]) = try runtime.store.write { db in
    let time: Instant? = end?.time(from: db.now)
    try isPaused
      ? db.jobStates.pauseAll(until: time, by: call.actor)
      : db.jobStates.resumeAll(by: call.actor)
    let pauses: Pauses = try db.jobStates.pauses()
    let known: Set<JobName> = Set(runtime.catalog.jobs.map(\.name) + pauses.byName.keys)
    return (time, known.filter(pauses.contains).sorted())
  }
  let rest: String? = paused.map(\.rawValue).asEnglishList.nonEmpty
  try call.show(
    ["paused": paused, "until": time] as JSON,
    orText: isPaused
      ? "All jobs are paused\(time.map { " until \($0)" } ?? "")."
      : rest.map { "All jobs are active but \($0), paused by name. Resume each by its name." }
        ?? "All jobs are active.")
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
