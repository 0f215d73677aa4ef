import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

struct RunCommand: Command {
  static let from: Option = Option(
    "from", "TIME", help: "Fill in scheduled times from here")
  private static let to: Option = Option("to", "TIME", help: "Up to and with this (default now)")

  let manual: Manual = Manual(
    name: "run", operands: ["JOB"],
    summary: "Run one job now, with or without a daemon",
    details: """
      It runs in this process, even if the job is paused, shows the output as it comes, and exits 1
      if the job fails. A deadline job settles only what is due, and tries its set-aside rows again.
      A backfill runs each past scheduled time that has not succeeded, oldest first.
      """,
    options: [DryRun.option, .member, .payload, from, to],
    examples: [
      "pacer run quota-reset --dry-run", "pacer run plan-refresh --member layla@example.com",
      "pacer run export-ratings --from 2027-01-01 --to 2027-01-08",
    ])

  func run(_ call: Call) throws {
    let signals: Signals = try Signals()
    let request: ManualRun = ManualRun(
      call: call, period: try period(call), payload: try call.payload(), signals: signals)
    if call.arguments.has(DryRun.option) {
      return try DryRun(call, signals: signals, work: request.rehearse).show(to: call)
    }
    try request.perform(in: call.open())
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
