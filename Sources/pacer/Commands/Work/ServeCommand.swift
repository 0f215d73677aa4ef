import PacerAPI
import PacerEngine
import PacerSystem

struct ServeCommand: Command {
  private static let listen: Option = .init(
    "listen", "HOST:PORT", help: "For the API, or unix:PATH (default 127.0.0.1:8080)")

  let manual: Manual = .init(
    name: "serve",
    summary: "Run the daemon, with the API",
    details: """
      It sleeps until the earliest deadline, and wakes when any process writes to the store. SIGTERM
      lets it finish the current batch and exit. SIGHUP reloads the settings, job files and texts.
      """,
    options: [listen],
    examples: ["pacer serve --db /var/lib/pacer/pacer.db", "pacer serve --listen 127.0.0.1:9000"])

  func run(_ call: Call) throws {
    let signals = try Signals()
    try Daemon(call, address: call.arguments.value(Self.listen), signals: signals).run()
  }
}
