import PacerSystem

struct ServeCommand: Command {
  let manual: Manual = Manual(
    name: "serve",
    summary: "Run the daemon",
    details: """
      It sleeps until the earliest deadline, and wakes when any process writes to the store. SIGTERM
      lets it finish the current batch and exit. SIGHUP reloads the settings, job files and texts.
      """,
    examples: ["pacer serve --db /var/lib/pacer/pacer.db"])

  func run(_ call: Call) throws {
    let signals: Signals = try Signals()
    try Daemon(call, signals: signals).run()
  }
}
