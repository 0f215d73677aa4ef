import PacerEngine
import PacerSystem

struct TickCommand: Command {
  private static let quiet: Option = Option("quiet", help: "Print only failures")

  let manual: Manual = Manual(
    name: "tick",
    summary: "Do all that is due, then exit",
    details: """
      For cron and for tests. Any number of ticks and daemons may share a store. With --now the
      clock jumps, as after an outage.
      """,
    options: [quiet, DryRun.option],
    examples: [
      "pacer tick", "pacer tick --dry-run", "pacer tick --db test.db --now 2027-02-01T00:00:00Z",
    ])

  func run(_ call: Call) throws {
    let signals: Signals = try Signals()
    if call.arguments.has(DryRun.option) {
      return try DryRun(call, signals: signals) {
        try $0.scheduler().settleAll(stoppingOn: signals)
      }
      .show(to: call)
    }
    let session: Session = try call.open(migrating: true)
    try WorkReport(of: session.store) { try session.scheduler().settleAll(stoppingOn: signals) }
      .show(to: call, quietly: call.arguments.has(Self.quiet))
  }
}
