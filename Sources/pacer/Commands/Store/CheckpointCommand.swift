import PacerStore
import PacerSystem

struct CheckpointCommand: Command {
  let manual: Manual = .init(
    name: "checkpoint",
    summary: "Move the write-ahead log into the store, and empty it",
    details: """
      Pacer does this by itself, except while Litestream runs. Run it before each start of
      Litestream, which could otherwise miss what was written while it was stopped. The daemon and
      the app carry on meanwhile. It exits 1 if a reader keeps the log in use.
      """,
    examples: ["pacer checkpoint"])

  func run(_ call: Call) throws {
    let store: Store = try call.openDespiteMistakes(ifOlder: .accept).store
    let bytes: Int = store.location.walBytes
    // Replication must go on while the clock is on hold.
    guard try store.atLastKnownTime(store.restartLog) else {
      throw Failure.work(
        "a reader keeps the write-ahead log in use",
        remedy: "Stop Litestream, or end the app's long read transaction, and try again.")
    }
    try call.show(["bytes": bytes] as JSON, orText: "Emptied a log of \(bytes.asFileSize).")
  }
}
