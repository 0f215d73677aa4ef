import Glibc
import PacerSystem

/// The command has been carried out elsewhere, and has printed all that it had to say.
struct RelayedExit: Error {
  let status: Program.ExitStatus
}

extension ControlConnection {
  /// Prints what the daemon sends, and throws its exit status, unless the daemon declines.
  func relay(_ request: ControlRequest, stoppingOn signals: Signals) throws {
    try send(.request, request.json.text.bytes)
    while true {
      waitUntilReadable([socket, signals.descriptor], milliseconds: 60_000)
      if signals.takeStop() { try send(.stop) }
      guard waitUntilReadable([socket], milliseconds: 0) else { continue }
      // As with a run in this process, a closed pipe leaves it to go on unwatched.
      switch try receive() {
      case (.output, let bytes)?: _ = writeAll(bytes, to: STDOUT_FILENO)
      case (.errors, let bytes)?:
        let isVerdict: Bool = request.command == ReloadCommand.name
        _ = writeAll(
          isVerdict ? (Log.asError(String(utf8: bytes).trimmed) + "\n").bytes : bytes,
          to: STDERR_FILENO)
      case (.exit, let bytes)?:
        throw RelayedExit(
          status: bytes.first.flatMap { Program.ExitStatus(rawValue: Int32($0)) } ?? .workFailed)
      case (.declined, let bytes)?: return Output.note(String(utf8: bytes))
      default:
        throw Failure.work(
          "the daemon ended before it had answered", remedy: "See its log, and 'pacer runs'.")
      }
    }
  }
}

extension Call {
  /// Has a running daemon carry the command out, and then throws `RelayedExit`. If this returns,
  /// the work is left to this process.
  func delegate(
    _ manual: Manual, input: String = "", under configuration: Configuration,
    stoppingOn signals: Signals
  ) throws {
    guard !arguments.has(.here),
      let daemon = try ControlSocket(beside: configuration.location).connect()
    else { return }
    let request = ControlRequest(
      command: manual.name, operands: operands,
      options: arguments.values.filter { name, _ in !Option.ofPlaces.contains { $0.name == name } },
      input: input,
      config: configuration.path.map(Files.resolved),
      jobs: configuration.files.folder.map(Files.resolved))
    try daemon.relay(request, stoppingOn: signals)
  }
}
