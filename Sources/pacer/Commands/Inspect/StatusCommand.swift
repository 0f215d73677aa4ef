import PacerDelivery
import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem
import PacerTime

struct StatusCommand: Command {
  let manual: Manual = .init(
    name: "status",
    summary: "Show the store, the daemon, the mail and anything that needs attention",
    examples: ["pacer status", "pacer status --json"])

  func run(_ call: Call) throws {
    let status = try Status(of: call.openDespiteMistakes(), tryingLock: true)
    try call.show(status.report, orText: status.text)
  }
}
