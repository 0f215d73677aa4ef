import PacerEngine
import PacerStore
import PacerSystem

struct RunsCommand: Command {
  static let job: Option = Option("job", "JOB", help: "Only this job")
  static let state: Option = Option("state", "STATE", help: "Only these: queued, failed, ...")

  let manual: Manual = Manual(
    name: "runs", operands: ["[JOB]"],
    summary: "List the latest runs, newest first",
    details: "An unbroken stretch of a deadline job's batches counts as one run.",
    options: [job, state, .limit],
    examples: ["pacer runs", "pacer runs quota-reset --limit 5", "pacer runs --state failed"])

  private static let table: Table = Table(
    ["id", "job", "trigger", "state", "scheduled_at", "started_at", "items", "result"],
    whenEmpty: "No runs.")

  func run(_ call: Call) throws {
    let session: Session = try call.open()
    let name: String? = try call.operands.first ?? call.arguments.value(Self.job)
    let filter: Runs.Filter = Runs.Filter(
      job: try name.map { try session.catalog.job(named: $0).name },
      state: try call.arguments.value(Self.state))
    let limit: Int = try call.limit(default: 50)
    try call.show(
      session.store.read { try $0.runs.page(matching: filter, limit: limit) }, as: Self.table)
  }
}
