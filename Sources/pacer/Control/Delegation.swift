import PacerSystem

/// A command that the daemon runs for someone, as a `pacer` process of its own. That has the
/// service's user, sandbox and credentials, and is in every other way the command as typed.
struct Delegation {
  private let request: ControlRequest
  private let desk: ControlServer.Desk
  private let configuration: Configuration
  private let manual: Manual

  /// What systemd tells only its main process.
  private static let ownVariables: [String] = ["NOTIFY_SOCKET", "JOURNAL_STREAM", "WATCHDOG_USEC"]

  /// The caller chooses no file, or anyone who may write the store could run what they liked.
  init(_ request: ControlRequest, at desk: ControlServer.Desk) throws {
    let known: Manual? = Program.commands.map(\.manual).first { $0.name == request.command }
    guard let known, known.options.contains(where: { $0.name == Option.here.name }),
      Set(request.options.keys).isSubset(of: (known.options + [.json, .now]).map(\.name))
    else {
      throw Failure.input(
        "the daemon does not take that command", remedy: "If Pacer was upgraded, restart it.")
    }
    (self.request, self.desk, manual) = (request, desk, known)
    configuration = desk.current.get().configuration
  }

  func perform(for connection: ControlConnection) throws {
    let pairs: [(asked: String?, own: String?)] = [
      (request.config, configuration.path), (request.jobs, configuration.files.folder),
    ]
    for case (let asked?, let own) in pairs where asked != own.map(Files.resolved) {
      return try connection.send(
        .declined, "The daemon does not use \(asked.printable), so this runs here.".bytes)
    }
    var variables: [String: String] = Environment.all.filter { !Self.ownVariables.contains($0.key) }
    variables["SUDO_USER"] = request.person
    let child = try ChildProcess(
      words, environment: variables, folder: nil, input: request.input.bytes, mergingOutput: false,
      log: configuration.location.log)
    try child.release()
    let status: Int = try follow(child, for: connection)
    try connection.send(.exit, [UInt8(clamping: status)])
  }

  private var words: [String] {
    var options: [String: [String]] = request.options
    for option in Option.ofPlaces { options[option.name] = desk.arguments.values[option.name] }
    options[Option.database.name] = [configuration.location.path]
    for option in manual.options where [Option.here.name, Option.asRoot.name].contains(option.name)
    {
      options[option.name] = [""]
    }
    let flags: [String] = options.flatMap { name, values in
      values.map { $0.isEmpty ? "--\(name)" : "--\(name)=\($0)" }
    }
    return [Environment.ownProgram] + manual.words + flags + ["--"] + request.operands
  }

  /// Returns its exit status. A caller who leaves has stopped it, as closing a terminal would.
  private func follow(_ child: ChildProcess, for connection: ControlConnection) throws -> Int {
    var pipes: [(Descriptor, ControlConnection.Kind)] = Array(
      zip(child.outputs, [.output, .errors]))
    var (isWatched, isStopping): (Bool, Bool) = (true, false)
    var isCutShort: Bool = false
    while !pipes.isEmpty || child.exit == nil {
      let isHeldUp: Bool = isWatched && !isStopping && !connection.hasRoom
      let sources: [Descriptor] = pipes.isEmpty ? [child.control] : pipes.map(\.0)
      if isHeldUp {
        _ = waitUntilWritable(connection.socket.number, milliseconds: 100)
      } else {
        waitUntilReadable(sources + (isWatched ? [connection.socket] : []), milliseconds: 100)
      }
      var isAsked: Bool = desk.shutdown.withLock { $0?.isWaitOver } ?? false
      if isWatched, waitUntilReadable([connection.socket], milliseconds: 0) {
        (isAsked, isWatched) = (true, (try? connection.receive()) != nil)
      }
      if isAsked && !isStopping { child.askLeaderToStop() }
      isStopping = isStopping || isAsked
      for index in pipes.indices.reversed()
      where waitUntilReadable([pipes[index].0], milliseconds: 0) {
        // A caller who has stopped reading holds the command up, but not its stop.
        let canSend: Bool = isWatched && connection.hasRoom
        guard canSend || isStopping else { continue }
        let chunk: [UInt8] = try pipes[index].0.read(upTo: 65_536)
        // If this fails the caller has gone, which the next round finds.
        if canSend && !chunk.isEmpty { try? connection.send(pipes[index].1, chunk) }
        isCutShort = isCutShort || !canSend && !chunk.isEmpty
        if chunk.isEmpty { pipes.remove(at: index) }
      }
    }
    guard !isCutShort || !isWatched else {
      throw Failure.work("the output was cut short by a stop", remedy: "'pacer logs' has it.")
    }
    guard case .status(let status) = child.exit else {
      throw Failure.work("the command was killed")
    }
    return status
  }
}
