import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

struct RunCommand: Command {
  private static let from: Option = .init(
    "from", "TIME", help: "Fill in scheduled times from here")
  private static let to: Option = .init("to", "TIME", help: "Up to and with this (default now)")

  let manual: Manual = .init(
    name: "run", operands: ["JOB"],
    summary: "Run one job now, with or without a daemon",
    details: """
      It runs even if the job is paused, shows the output as it comes, and exits 1 if the job fails.
      A running daemon does the work, with its own user, sandbox and variables. Without one, root
      becomes the store's user.
      A deadline job settles only what is due, and tries its set-aside rows again.
      A backfill runs each past scheduled time that has not succeeded, oldest first.
      """,
    options: [DryRun.option, .member, .payload, from, to, .here, .asRoot],
    examples: [
      "pacer run quota-reset --dry-run", "pacer run plan-refresh --member layla@example.com",
      "pacer run export-ratings --from 2027-01-01 --to 2027-01-08",
    ])

  func run(_ call: Call) throws {
    let signals = try Signals()
    let period: ClosedRange<Instant>? = try period(call)
    let payload: Payload? = try call.payload()
    func perform(in runtime: Runtime, echo: Echo?) throws -> ManualRun.Report {
      try ManualRun(
        of: call.operands[0], in: runtime.catalog, subject: call.member(in: runtime),
        payload: payload, period: period, by: call.actor
      ).perform(on: runtime.store, echo: echo, stoppingOn: signals)
    }
    if call.arguments.has(DryRun.option) {
      return try call.showDryRun(signals: signals) { try perform(in: $0, echo: nil).work }
    }
    // The daemon may be able to read a file that this user cannot.
    var configuration: Configuration = try Problems.salvage(call.arguments)
    try call.delegate(manual, input: payload?.text ?? "", under: configuration, stoppingOn: signals)
    if let mistake = configuration.problems.failures.first { throw mistake }
    try call.leaveRoot(for: configuration.location)
    configuration.isWorking = true
    if call.operands[0] == Delivery.job.rawValue { try configuration.requireCredentials() }
    let runtime: Runtime = try call.open(under: configuration)
    let echo = Echo(output: call.wantsJSON ? 2 : 1, errors: 2)
    var runs: [Run]?
    let work = try WorkReport(of: runtime.store) {
      let report: ManualRun.Report = try perform(in: runtime, echo: echo)
      runs = report.runs
      return report.work
    }
    guard let runs else { return try work.show(to: call) }
    try show(runs, isBackfill: period != nil, from: runtime.store, to: call)
    try echo.check()
  }

  /// Fails if any run did not succeed.
  private func show(_ runs: [Run], isBackfill: Bool, from store: Store, to call: Call) throws {
    let lines: [String] = runs.map { run in
      let occasion: String = isBackfill ? " for \(run.scheduledAt)" : ""
      let result: String = run.result?.printable ?? ""
      return "\(run.job)\(occasion) \(run.state.rawValue): \(result) (run \(run.key))"
    }
    if call.wantsJSON {
      let details: [RunDetail] = try store.read { db in
        try runs.map { try db.runs.detail(of: $0.key) }
      }
      try Output.line((isBackfill ? details.json : details.first.json).text)
    }
    let failures: Int = runs.count { $0.state != .succeeded }
    if failures > 0 && !isBackfill { throw Failure.work(lines.joined()) }
    Output.note(lines.joined(separator: "\n").nonEmpty ?? "No scheduled time is left to fill in.")
    if failures > 0 {
      throw Failure.work("\(failures) of \(runs.count.counting("run")) did not succeed")
    }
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
