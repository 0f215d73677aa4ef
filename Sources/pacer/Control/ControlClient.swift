import Glibc
import PacerEngine
import PacerSystem

/// The command has been carried out elsewhere, and has printed all that it had to say.
struct RelayedExit: Error {
  let status: Program.ExitStatus
}

extension ControlConnection {
  /// Prints what the daemon sends, and throws its exit status, unless the daemon declines.
  func relay(_ request: ControlRequest, stoppingOn signals: Signals) throws {
    try send(.request, request.json.text.bytes)
    var isStopping: Bool = false
    func passOnStop() -> Bool {
      // If this fails the daemon has finished, and its answer is waiting to be read.
      if signals.takeStop() { (isStopping, _) = (true, try? send(.stop)) }
      return isStopping
    }
    let echo = Echo(output: STDOUT_FILENO, errors: STDERR_FILENO)
    var isShowing: Bool = true
    while true {
      waitUntilReadable([socket, signals.descriptor], milliseconds: 60_000)
      _ = passOnStop()
      guard waitUntilReadable([socket], milliseconds: 0) else { continue }
      // As with a run in this process, a closed pipe leaves it to go on unwatched.
      switch try receive() {
      case (.output, let bytes)?:
        isShowing = isShowing && echo.write(bytes, to: echo.output, unless: passOnStop)
      case (.errors, let bytes)?:
        let isVerdict: Bool = request.command == ReloadCommand.name
        _ = writeAll(
          isVerdict ? (Log.asError(String(utf8: bytes).trimmed) + "\n").bytes : bytes,
          to: STDERR_FILENO)
      case (.exit, let bytes)?:
        if bytes == [0] { try echo.check() }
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
    guard !arguments.has(.here), !arguments.has(.asRoot) else { return }
    guard let daemon = try ControlSocket(beside: configuration.location).connect() else {
      guard try Heartbeat.isLive(at: configuration.location) else { return }
      return Output.note("The daemon is stopping or takes no requests, so this runs here.")
    }
    let request = ControlRequest(
      command: manual.name, operands: operands,
      options: arguments.values.filter { name, _ in !Option.ofPlaces.contains { $0.name == name } },
      input: input,
      config: configuration.path.map(Files.resolved),
      jobs: configuration.files.folder.map(Files.resolved))
    try daemon.relay(request, stoppingOn: signals)
  }
}
