import PacerEngine
import PacerSystem

struct TickCommand: Command {
  private static let quiet: Option = Option("quiet", help: "Print only failures")

  let manual: Manual = Manual(
    name: "tick",
    summary: "Do all that is due, then exit",
    details: """
      For cron and for tests. Any number of ticks and daemons may share a store. With --now the
      clock jumps, as after an outage. It does without a bad job, text or plan file, and exits 2.
      """,
    options: [quiet, DryRun.option],
    examples: [
      "pacer tick", "pacer tick --dry-run", "pacer tick --db test.db --now 2027-02-01T00:00:00Z",
    ])

  func run(_ call: Call) throws {
    let signals: Signals = try Signals()
    var badFiles: [Failure] = []
    var wasStopped: Bool = false
    func settle(_ session: Session) throws -> [WorkDone] {
      badFiles = session.product.badFiles
      let scheduler: Scheduler = try session.scheduler()
      defer { wasStopped = scheduler.isShuttingDown }
      return try scheduler.measuring { try scheduler.settleAll(stoppingOn: signals) }
    }
    do {
      if call.arguments.has(DryRun.option) {
        try DryRun(call, signals: signals, work: settle).show(to: call)
      } else {
        let session: Session = try call.open(migrating: true)
        let report: WorkReport = try WorkReport(of: session.store) { try settle(session) }
        try session.store.tidyLog()
        try report.show(to: call, quietly: call.arguments.has(Self.quiet), wasStopped: wasStopped)
      }
    } catch  where !badFiles.isEmpty {
      Output.note("pacer: \(error)")
    }
    guard badFiles.isEmpty else {
      throw Failure.input(
        "\(badFiles.count.counting("file")) set aside", remedy: "See 'pacer check'.")
    }
  }
}
