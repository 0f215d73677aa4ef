import PacerEngine
import PacerSystem

struct TickCommand: Command {
  private static let quiet: Option = .init("quiet", help: "Print only failures")

  let manual: Manual = .init(
    name: "tick",
    summary: "Do all that is due, then exit",
    details: """
      For cron and for tests. Any number of ticks and daemons may share a store. With --now the
      clock jumps, as after an outage. It does without a bad job, text or plan file, and exits 2.
      """,
    options: [quiet, DryRun.option, .asRoot],
    examples: [
      "pacer tick", "pacer tick --dry-run", "pacer tick --db test.db --now 2027-02-01T00:00:00Z",
    ])

  func run(_ call: Call) throws {
    let signals = try Signals()
    var badFiles: [Failure] = []
    var wasStopped: Bool = false
    func settle(_ runtime: Runtime) throws -> [WorkDone] {
      badFiles = runtime.product.badFiles
      let scheduler: Scheduler = try runtime.scheduler()
      defer { wasStopped = scheduler.isShuttingDown }
      return try scheduler.measuring {
        try scheduler.settleAll(stoppingOn: signals, after: runtime.configuration.stopWait)
      }
    }
    do {
      if call.arguments.has(DryRun.option) {
        try call.showDryRun(signals: signals, of: settle)
      } else {
        try call.leaveRootIfTyped()
        let runtime: Runtime = try call.openForAllWork()
        let report = try WorkReport(of: runtime.store) { try settle(runtime) }
        try runtime.store.tidyLog()
        try report.show(to: call, quietly: call.arguments.has(Self.quiet), wasStopped: wasStopped)
      }
    } catch  where !badFiles.isEmpty {
      Output.note(Log.asError("pacer: \(error)"))
    }
    guard badFiles.isEmpty else {
      throw Failure.input(
        "\(badFiles.count.counting("file")) set aside", remedy: "See 'pacer check'.")
    }
  }
}
