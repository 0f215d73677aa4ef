import PacerStore
import PacerSystem
import PacerTime

/// `Command=`: a line for `/bin/sh`. A payload comes on standard input, never through the shell.
struct CommandAction: Action {
  private let command: String
  private let folder: String?
  private let variables: [String: String]
  /// How long a command has between SIGTERM and SIGKILL.
  private let killAfter: Span

  /// Only these are passed on, so that no secret of Pacer's reaches a child.
  private static let inherited: [String] = [
    "PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TZ", "TZDIR", "TMPDIR",
  ]

  init(_ command: String, _ job: SettingsSection) throws {
    self.command = command
    folder = try job.optional("WorkingDirectory")
    killAfter = try job.value("KillAfter", default: .seconds(10), in: .zero...(.minutes(10)))
    var variables: [String: String] = [:]
    for name in try Self.inherited + job.list("PassEnvironment") {
      variables[name] = Environment[name]
    }
    for assignments in try job.all("Environment") as [Assignments] {
      variables.merge(assignments.values) { _, later in later }
    }
    self.variables = variables
  }

  var rehearsal: any Action { StandIn(would: "run \(command)") }

  func warnings(checkingSQLWith check: ScriptCheck) -> [Failure] {
    if let folder, Files.status(of: folder)?.isFolder != true {
      return [.input("WorkingDirectory: there is no folder \(folder)", remedy: "Check the path.")]
    }
    return ProgramSearch(for: command, from: folder, path: variables["PATH"]).warnings
  }

  func perform(_ attempt: Attempt) throws -> Outcome {
    let run: Run = attempt.run
    let facts: [String: String] = [
      "PACER_DB": Files.resolved(attempt.location.path), "PACER_JOB_NAME": run.job.rawValue,
      "PACER_RUN_ID": run.key.description, "PACER_ATTEMPT": String(run.attempt),
      "PACER_SCHEDULED_AT": run.scheduledAt.description,
    ]
    let child = try ChildProcess(
      command: command, environment: facts.merging(variables) { _, own in own }, folder: folder,
      input: run.payload?.bytes ?? [], mergingOutput: attempt.echo == nil, log: attempt.location.log
    )
    attempt.suspendTimeout()
    try attempt.connections.forLeases.lend(from: attempt.location) { store in
      try attempt.checkStop()
      try store.write { try attempt.queue.noteStart(of: run, as: child.identity, in: $0) }
    }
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

  private func watch(_ child: ChildProcess, during attempt: Attempt) throws -> Outcome {
    var reader = OutputReader(child.outputs, echo: attempt.echo)
    var sinceStop: Stopwatch?
    while true {
      let hasExited: Bool = child.exit != nil
      // A stopping command is given until its output closes, so that children can clean up too.
      let isAwaitingOutput: Bool = sinceStop != nil && !reader.isClosed
      if hasExited && !isAwaitingOutput { break }
      if let sinceStop, sinceStop.elapsed >= killAfter { break }
      if sinceStop == nil && attempt.stop != nil {
        child.askToStop()
        sinceStop = Stopwatch()
      }
      try reader.read(orUntil: hasExited ? [] : [child.control])
    }
    try reader.drain()
    var outcome: Outcome =
      switch child.exit {
      case .status(let status):
        Outcome(ending: status == 0 ? .succeeded : .failed, result: "exit status \(status)")
      case .signal(let signal): .failure("ended by signal \(signal)")
      case nil: .failure("killed")
      }
    // A command may answer SIGTERM with status 0, but it has not finished its work.
    if sinceStop != nil, let stopped = attempt.outcomeOfStop { outcome = stopped }
    if case .status(let status) = child.exit { outcome.exitStatus = status }
    outcome.output = reader.tail.text
    return outcome
  }
}

private struct OutputReader {
  private(set) var tail: OutputTail = .init()
  private var sources: [(pipe: Descriptor, echo: Int32?)]

  init(_ pipes: [Descriptor], echo: Echo?) {
    sources = Array(zip(pipes, [echo?.output, echo?.errors]))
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
  }

  private mutating func readWhatIsThere() throws {
    for index in sources.indices.reversed()
    where waitUntilReadable([sources[index].pipe], milliseconds: 0) {
      let chunk: [UInt8] = try sources[index].pipe.read(upTo: 65_536)
      tail.append(chunk)
      // Once the admin's own pipe has closed, the run goes on unwatched.
      if let echo = sources[index].echo, !writeAll(chunk, to: echo) { sources[index].echo = nil }
      if chunk.isEmpty { sources.remove(at: index) }
    }
  }
}
