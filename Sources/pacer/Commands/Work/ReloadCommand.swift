import PacerEngine
import PacerSystem

struct ReloadCommand: Command {
  static let name: String = "reload"

  let manual: Manual = .init(
    name: name,
    summary: "Have the daemon read its settings and files again, and print its verdict",
    details: """
      If anything is wrong, the daemon keeps its old configuration, and this says why and exits 2.
      Runs under way go on. It is what 'systemctl reload pacer' runs.
      """,
    examples: ["pacer reload"])

  func run(_ call: Call) throws {
    let signals = try Signals()
    let request = ControlRequest(
      command: Self.name, options: call.arguments.values.filter { $0.key == Option.json.name })
    let isOwnService: Bool = Environment["MAINPID"] != nil && !call.arguments.has(.database)
    if isOwnService, let daemon = try ControlSocket.ofService?.connect() {
      return try daemon.relay(request, stoppingOn: signals)
    }
    let configuration: Configuration = try Problems.salvage(call.arguments)
    let path: String = configuration.location.path
    guard let daemon = try ControlSocket(beside: configuration.location).connect() else {
      if !configuration.problems.isEmpty { throw configuration.problems.summary }
      guard try Heartbeat(of: configuration.location.open(ifOlder: .accept)) == nil else {
        throw Failure.work(
          "the daemon on \(path) is stopping, or takes no requests",
          remedy: "It reads the files when it next starts.")
      }
      throw Failure.work(
        "no daemon is running on \(path)", remedy: "Start it. A tick reads the files each time.")
    }
    try daemon.relay(request, stoppingOn: signals)
  }
}
