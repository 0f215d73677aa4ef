import PacerDelivery
import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem
import PacerTime

struct StatusCommand: Command {
  let manual: Manual = Manual(
    name: "status",
    summary: "Show the store, the daemon, the mail and anything that needs attention",
    examples: ["pacer status", "pacer status --json"])

  func run(_ call: Call) throws {
    let status: Status = try Status(of: call.openDespiteMistakes(), tryingLock: true)
    try call.show(status, orText: status.text)
  }
}
