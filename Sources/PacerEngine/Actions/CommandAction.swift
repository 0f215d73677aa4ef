import PacerStore
import PacerSystem
import PacerTime

/// `Command=`: a line for the shell. A payload comes on standard input, never through the shell.
struct CommandAction: Action {
  private let command: String
  private let setup: CommandSetup

  private static let memoryInterval: Span = .milliseconds(100)

  init(_ command: String, _ job: SettingsSection) throws {
    self.command = command
    setup = try CommandSetup(job)
  }

  var rehearsal: any Action { StandIn(would: "run \(command)") }

  func warnings(checkingSQLWith check: ScriptCheck) -> [Failure] {
    if let folder = setup.folder, Files.status(of: folder)?.isFolder != true {
      return [.input("WorkingDirectory: there is no folder \(folder)", remedy: "Check the path.")]
    }
    do {
      let search = ProgramSearch(from: setup.folder, path: try setup.environment()["PATH"])
      let faults: [Failure?] = [
        search.fault(of: setup.shell[0])?.at("Shell"), search.fault(of: command)?.at("Command"),
      ]
      return faults.compactMap { $0 }
    } catch {
      return [error as? Failure ?? .input("\(error)")]
    }
  }

  func perform(_ attempt: Attempt) throws -> Outcome {
    let child: ChildProcess = try prepare(attempt)
    attempt.suspendTimeout()
    try CommandStart(of: attempt, as: child.identity).awaitRecord()
    try attempt.checkStop()
    attempt.restartTimeout()
    try child.release()
    do {
      return try watch(child, during: attempt)
    } catch {
      // The command has begun, so even a passing error must count as a failed attempt. Throwing it
      // would start the command again without using a retry.
      return .failure("\(error)")
    }
  }

  private func prepare(_ attempt: Attempt) throws -> ChildProcess {
    let run: Run = attempt.run
    let facts: [String: String] = [
      "PACER_DB": Files.resolved(attempt.location.path), "PACER_JOB_NAME": run.job.rawValue,
      "PACER_RUN_ID": run.key.description, "PACER_ATTEMPT": String(run.attempt),
      "PACER_SCHEDULED_AT": run.scheduledAt.description,
    ]
    let child = try ChildProcess(
      setup.shell + ["-c", command],
      environment: facts.merging(setup.environment()) { _, own in own }, folder: setup.folder,
      umask: setup.umask, input: (run.payload ?? setup.input).bytes,
      mergingOutput: attempt.echo == nil, log: attempt.location.log)
    try child.giveWay(niceness: setup.niceness)
    return child
  }

  private func watch(_ child: ChildProcess, during attempt: Attempt) throws -> Outcome {
    var reader = OutputReader(child.outputs, of: attempt)
    var (sinceStop, sinceMeasure): (Stopwatch?, Stopwatch) = (nil, Stopwatch())
    var exceeded: ByteSize?
    while exceeded == nil {
      let hasExited: Bool = child.exit != nil
      // A stopping command is given until its output closes, so that children can clean up too.
      let isAwaitingOutput: Bool = sinceStop != nil && !reader.isClosed
      if hasExited && !isAwaitingOutput { break }
      if let sinceStop, sinceStop.elapsed >= setup.killAfter || attempt.isOutOfTime { break }
      if sinceStop == nil && attempt.stop != nil {
        child.askToStop()
        sinceStop = Stopwatch()
      }
      try reader.read(orUntil: hasExited ? [] : [child.control])
      guard let limit = setup.mostMemory, sinceMeasure.elapsed >= Self.memoryInterval else {
        continue
      }
      if try child.holdsMore(than: limit) { exceeded = limit }
      sinceMeasure = Stopwatch()
    }
    try reader.drain()
    var outcome: Outcome =
      exceeded.map { .failure("used more than \($0) of memory") } ?? end(of: child)
    // A command may answer SIGTERM with status 0, but it has not finished its work.
    if sinceStop != nil, let stopped = attempt.outcomeOfStop { outcome = stopped }
    if case .status(let status) = child.exit { outcome.exitStatus = status }
    outcome.output = reader.output.finish()
    return outcome
  }

  private func end(of child: ChildProcess) -> Outcome {
    switch child.exit {
    case .status(let status):
      Outcome(
        ending: setup.successes.contains(status) ? .succeeded : .failed,
        result: "exit status \(status)")
    case .signal(let signal): .failure("ended by signal \(signal)")
    case nil: .failure("killed")
    }
  }
}

private struct OutputReader {
  var output: RunOutput
  private var sources: [(pipe: Descriptor, stream: Int, echo: Int32?)]
  private let attempt: Attempt

  init(_ pipes: [Descriptor], of attempt: Attempt) {
    self.attempt = attempt
    output = RunOutput(of: attempt, isLive: true)
    sources = pipes.enumerated().map {
      ($1, $0, $0 == 0 ? attempt.echo?.output : attempt.echo?.errors)
    }
  }

  var isClosed: Bool { sources.isEmpty }

  /// Never waits long enough to miss a stop.
  mutating func read(orUntil others: [Descriptor]) throws {
    if waitUntilReadable(sources.map(\.pipe) + others, milliseconds: 50) { try readWhatIsThere() }
  }

  /// Takes what the pipes hold, without waiting on a leftover process that keeps writing.
  mutating func drain() throws {
    for _ in 0..<16 where waitUntilReadable(sources.map(\.pipe), milliseconds: 0) {
      try readWhatIsThere()
    }
    for index in sources.indices { take([], from: index) }
  }

  private mutating func readWhatIsThere() throws {
    for index in sources.indices.reversed()
    where waitUntilReadable([sources[index].pipe], milliseconds: 0) {
      let chunk: [UInt8] = try sources[index].pipe.read(upTo: 65_536)
      take(chunk, from: index)
      if chunk.isEmpty { sources.remove(at: index) }
    }
  }

  private mutating func take(_ chunk: [UInt8], from index: Int) {
    let shown: [UInt8] = output.append(chunk, from: sources[index].stream)
    // Once the admin's own pipe has closed, the run goes on unwatched.
    guard let echo = attempt.echo, let descriptor = sources[index].echo else { return }
    if !echo.write(shown, to: descriptor, unless: { attempt.stop != nil }) {
      sources[index].echo = nil
    }
  }
}
