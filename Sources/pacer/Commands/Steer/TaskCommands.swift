import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

struct AddTaskCommand: Command {
  private static let at: Option = .init("at", "TIME", help: "When to run (default now)")
  private static let delay: Option = .init("in", "SPAN", help: "Or how long from now: 90s, 2h")
  private static let key: Option = .init("key", "KEY", help: "Add no second task with this key")
  private static let move: Option = .init("move", help: "Give the task with that key this time")

  let manual: Manual = .init(
    name: "tasks add", operands: ["JOB"],
    summary: "Run a job once, later, with a payload",
    options: [at, delay, .payload, key, move],
    examples: [
      #"pacer tasks add send-invoice --in 2h --payload '{"order": 17}' --key order-17"#,
      "pacer tasks add send-invoice --in 3h --key order-17 --move",
    ])

  func run(_ call: Call) throws {
    let time: Instant? = try call.arguments.value(Self.at)
    let delay: Span? = try call.arguments.value(Self.delay)
    guard time == nil || delay == nil else {
      throw Failure.input("--at and --in are both given", remedy: "Keep one of them.")
    }
    let request = try TaskRequest(
      call.arguments.has(Self.move) ? .move : .add, at: time, after: delay, payload: call.payload(),
      key: call.arguments.value(Self.key))
    let runtime: Runtime = try call.open()
    let queue: RunQueue = try runtime.catalog.queue(named: call.operands[0])
    let added: AddedTask = try runtime.store.write {
      try queue.requestTask(request, by: call.actor, in: $0)
    }
    let task: RunSummary = added.detail.summary
    try call.show(
      added,
      orText: added.created || added.moved
        ? "Task \(task.id) will run at \(task.runAt ?? task.scheduledAt)."
        : "Task \(task.id) already has this key (\(task.state)). --move gives it a new time.")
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

extension Call {
  fileprivate func namedTasks() throws -> [RunKey] {
    try Set(operands.map(RunKey.init(parsing:))).sorted()
  }

  fileprivate func confirmJob(of task: RunKey, in db: Transaction) throws {
    guard let named: String = try arguments.value(RunsCommand.job) else { return }
    let job: JobName = try db.runs.get(task).job
    guard job.rawValue.folded != named.folded else { return }
    throw Failure.input(
      "task \(task) is of \(job), not \(named.quoted)", remedy: "Check the id, or leave out --job.")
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
    let keys: [RunKey] = try call.namedTasks()
    guard keys.isEmpty == call.arguments.has(Self.all) else {
      throw Failure.input("which tasks is unclear", remedy: "Give either their ids or --all.")
    }
    let runtime: Runtime = try call.open()
    let job: JobName? = try call.arguments.value(RunsCommand.job).map(runtime.jobName)
    let count: Int =
      try keys.isEmpty
      ? runtime.store.retryFailedTasks(of: job, by: call.actor)
      : runtime.store.write { db in
        for key in keys {
          try call.confirmJob(of: key, in: db)
          try db.runs.retryTask(key, by: call.actor)
        }
        return keys.count
      }
    try call.show(["retried": count] as JSON, orText: "Queued \(count.counting("task")) again.")
  }
}

struct CancelTasksCommand: Command {
  private static let key: Option = .init("key", "KEY", help: "The task of --job with this key")

  let manual: Manual = .init(
    name: "tasks cancel", operands: ["[ID...]"],
    summary: "Cancel tasks, and free their keys", options: [RunsCommand.job, key],
    examples: ["pacer tasks cancel 42", "pacer tasks cancel --job send-invoice --key order-17"])

  func run(_ call: Call) throws {
    let ids: [RunKey] = try call.namedTasks()
    let key: String? = try call.arguments.value(Self.key)
    guard ids.isEmpty != (key == nil) else {
      throw Failure.input("which tasks is unclear", remedy: "Give their ids, or --job and --key.")
    }
    let runtime: Runtime = try call.openDespiteMistakes()
    let job: JobName? = try key.map { _ in
      try runtime.jobName(call.arguments.required(RunsCommand.job))
    }
    try runtime.store.write { db in
      for id in ids {
        try call.confirmJob(of: id, in: db)
        try db.runs.cancel(id, by: call.actor)
      }
      guard let job else { return }
      _ = try runtime.catalog.queue(ofAny: job).requestTask(
        TaskRequest(.cancel, key: key), by: call.actor, in: db)
    }
    let count: Int = max(1, ids.count)
    try call.show(["cancelled": count] as JSON, orText: "Cancelled \(count.counting("task")).")
  }
}
