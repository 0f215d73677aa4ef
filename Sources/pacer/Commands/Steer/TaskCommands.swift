import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

struct AddTaskCommand: Command {
  private static let at: Option = .init("at", "TIME", help: "When to run (default now)")
  private static let delay: Option = .init("in", "SPAN", help: "Or how long from now: 90s, 2h")
  private static let key: Option = .init("key", "KEY", help: "Add no second task with this key")

  let manual: Manual = .init(
    name: "tasks add", operands: ["JOB"],
    summary: "Run a job once, later, with a payload",
    options: [at, delay, .payload, key],
    examples: [#"pacer tasks add send-invoice --in 2h --payload '{"order": 17}' --key order-17"#])

  func run(_ call: Call) throws {
    let time: Instant? = try call.arguments.value(Self.at)
    let delay: Span? = try call.arguments.value(Self.delay)
    guard time == nil || delay == nil else {
      throw Failure.input("--at and --in are both given", remedy: "Keep one of them.")
    }
    let (payload, key): (Payload?, String?) = (
      try call.payload(), try call.arguments.value(Self.key)
    )
    let runtime: Runtime = try call.open()
    let queue: RunQueue = try runtime.catalog.queue(named: call.operands[0])
    let added: AddedTask = try runtime.store.write { db in
      try queue.requestTask(
        at: time, after: delay, payload: payload, uniqueKey: key, by: call.actor, in: db)
    }
    let task: RunSummary = added.detail.summary
    try call.show(
      added,
      orText: added.created
        ? "Task \(task.id) will run at \(task.runAt ?? task.scheduledAt)."
        : "Task \(task.id) already has this key (\(task.state)).")
  }
}

struct ListTasksCommand: Command {
  let manual: Manual

  init(name: String) {
    manual = Manual(
      name: name, summary: "List tasks, newest first",
      details: "A task that has used up its retries is a dead letter, in the state 'failed'.",
      options: [RunsCommand.job, RunsCommand.state, .limit],
      examples: ["pacer \(name)", "pacer \(name) --state failed"])
  }

  private static let table: Table<RunSummary> = .init(
    [
      "id": \.id, "job": \.job, "state": \.state, "scheduled": \.scheduledAt,
      "attempts": \.attempts, "result": \.result,
    ], whenEmpty: "No tasks.")

  func run(_ call: Call) throws {
    try call.show(RunsCommand.page(for: call, trigger: .task), as: Self.table)
  }
}

struct RetryTasksCommand: Command {
  private static let all: Option = .init("all", help: "Every failed task, or those of --job")

  let manual: Manual = .init(
    name: "tasks retry", operands: ["[ID...]"],
    summary: "Give failed tasks a fresh set of attempts",
    options: [all, RunsCommand.job],
    examples: ["pacer tasks retry 42", "pacer tasks retry --all --job send-invoice"])

  func run(_ call: Call) throws {
    let keys: [RunKey] = try call.operands.map(RunKey.init(parsing:))
    guard keys.isEmpty == call.arguments.has(Self.all) else {
      throw Failure.input("which tasks is unclear", remedy: "Give either their ids or --all.")
    }
    let runtime: Runtime = try call.open()
    let job: JobName? = try call.arguments.value(RunsCommand.job).map(runtime.jobName)
    let count: Int =
      try keys.isEmpty
      ? runtime.store.retryFailedTasks(of: job, by: call.actor)
      : runtime.store.write { db in
        for key in keys { try db.runs.retryTask(key, by: call.actor) }
        return keys.count
      }
    try call.show(["retried": count] as JSON, orText: "Queued \(count.counting("task")) again.")
  }
}

struct CancelTasksCommand: Command {
  let manual: Manual = .init(
    name: "tasks cancel", operands: ["ID", "[ID...]"],
    summary: "Cancel tasks, and free their keys",
    examples: ["pacer tasks cancel 42"])

  func run(_ call: Call) throws {
    let keys: [RunKey] = try call.operands.map(RunKey.init(parsing:))
    try call.openDespiteMistakes().store.write { db in
      for key in keys { try db.runs.cancel(key, by: call.actor) }
    }
    try call.show(
      ["cancelled": keys.count] as JSON, orText: "Cancelled \(keys.count.counting("task")).")
  }
}
