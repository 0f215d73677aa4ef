import PacerEngine
import PacerStore
import PacerSystem

struct RunsCommand: Command {
  static let job: Option = .init("job", "JOB", help: "Only this job")
  static let state: Option = .init("state", "STATE", help: "Only these: queued, failed, ...")

  let manual: Manual = .init(
    name: "runs", operands: ["[JOB]"],
    summary: "List the latest runs, newest first",
    details: "An unbroken stretch of a deadline job's batches counts as one run.",
    options: [job, state, .limit],
    examples: ["pacer runs", "pacer runs quota-reset --limit 5", "pacer runs --state failed"])

  private static let table: Table<RunSummary> = .init(
    [
      "id": \.id, "job": \.job, "trigger": \.trigger, "state": \.state, "scheduled": \.scheduledAt,
      "started": \.startedAt, "items": \.items, "result": \.result,
    ],
    whenEmpty: "No runs.")

  func run(_ call: Call) throws { try call.show(Self.page(for: call), as: Self.table) }

  static func page(for call: Call, trigger: Run.Trigger? = nil) throws -> [RunSummary] {
    let runtime: Runtime = try call.openDespiteMistakes()
    let filter = Runs.Filter(
      job: try (call.operands.first ?? call.arguments.value(job)).map(runtime.jobName),
      state: try call.arguments.value(state), trigger: trigger)
    let limit: Int = try call.limit(default: 50)
    return try runtime.store.read { try $0.runs.page(matching: filter, limit: limit) }
  }
}

struct ShowRunCommand: Command {
  let manual: Manual = .init(
    name: "runs show", operands: ["ID"],
    summary: "Show one run or task, with each attempt and the end of its output",
    examples: ["pacer runs show 42"])

  func run(_ call: Call) throws {
    let key = try RunKey(parsing: call.operands[0])
    let runtime: Runtime = try call.openDespiteMistakes()
    try call.show(
      details: runtime.store.read { try runtime.catalog.services.logs.detail(of: key, in: $0) })
  }
}
