import PacerAPI
import PacerEngine
import PacerHTTP
import PacerSystem

struct ServeCommand: Command {
  private static let listen: Option = .init(
    "listen", "HOST:PORT", help: "For the API, or unix:PATH (default 127.0.0.1:8080)")

  let manual: Manual = .init(
    name: "serve",
    summary: "Run the daemon, with the API",
    details: """
      It sleeps until the earliest deadline, and wakes when any process writes to the store. SIGTERM
      gives its runs 45 s to finish, and a second one ends them. SIGHUP is like 'pacer reload'.
      With port 0 or --json, it prints its address as a line of JSON once it takes requests.
      """,
    options: [listen, .asRoot],
    examples: ["pacer serve --db /var/lib/pacer/pacer.db", "pacer serve --listen 127.0.0.1:9000"])

  func run(_ call: Call) throws {
    let signals = try Signals()
    let requested: ListenAddress? = try call.arguments.value(Self.listen)
    try call.leaveRootIfTyped()
    let daemon = try Daemon(call, address: requested, signals: signals)
    var isAskedFor: Bool = call.wantsJSON
    if case .tcp(_, 0) = requested ?? daemon.current.get().configuration.api.address {
      isAskedFor = true
    }
    if isAskedFor {
      let url: String? =
        if case .tcp = daemon.address { daemon.address.map { "http://\($0)" } } else { nil }
      try Output.line((["listen": daemon.address?.description, "url": url] as JSON).text)
    }
    try daemon.run()
  }
}
