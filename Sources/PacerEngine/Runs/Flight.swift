import PacerStore
import PacerSystem
import PacerTime

/// A runner's attempts, each on its own thread, from their start until their end is on record.
struct Flight {
  typealias Ending = (attempt: Attempt, outcome: Outcome)

  /// Kept until a commit has taken them, so that a full disk loses no result.
  private(set) var unrecorded: [Ending] = []
  /// The commands that wait for their process to be on record.
  private(set) var starting: [CommandStart] = []
  private var attempts: [RunKey: Attempt] = [:]
  private let results: Mailbox<Ending> = .init()
  private let threads: KeptThreads = .init()
  private let connections: RunConnections
  private let context: SchedulerContext

  private static let gathering: (naps: Int, microseconds: Int) = (4, 50)

  init(in context: SchedulerContext) {
    self.context = context
    connections = RunConnections(runner: context.wakeup)
  }

  var count: Int { attempts.count }
  var needsCommit: Bool { !unrecorded.isEmpty || !starting.isEmpty }

  func hasAttempt(of job: JobName) -> Bool { attempts.values.contains { $0.run.job == job } }

  mutating func start(_ run: Run, of queue: RunQueue) {
    guard let action = queue.job.action else { return }
    let attempt = Attempt(
      run: run, queue: queue, location: context.store.location, connections: connections,
      echo: context.echo)
    attempts[run.key] = attempt
    do {
      try threads.run { [results, wakeup = context.wakeup] in
        attempt.location.log.info(
          "started", ["job": run.job, "run": run.key, "attempt": run.attempt])
        results.post((attempt, action.outcome(of: attempt)))
        wakeup.wake()
      }
    } catch {
      results.post((attempt, .interrupted(by: .machine, "\(error)")))
    }
  }

  /// Takes in what the threads have to say, and passes on cancels. Returns the attempts that are
  /// over and need no write: `SQL=` records its success in its own transaction.
  mutating func survey(in db: Transaction) throws -> [Ending] {
    takeNews()
    connections.forRequests.closeIdle()
    for key in attempts.isEmpty ? [] : try db.runs.beingCancelled() { attempts[key]?.cancel() }
    let over: ArraySlice<Ending> = try unrecorded.prefix {
      try !db.exists("SELECT 1 FROM pacer_runs WHERE \($0.attempt.run.lease)")
    }
    return land(over.count)
  }

  /// Quick runs that began together end together, and a moment's wait gives them one commit.
  mutating func gather() {
    for _ in 0..<Self.gathering.naps
    where !unrecorded.isEmpty && unrecorded.count + starting.count < attempts.count {
      Thread.sleep(microseconds: Self.gathering.microseconds)
      takeNews()
    }
  }

  /// Call once a commit has taken `unrecorded`, and has given these verdicts on `starting`.
  mutating func recorded(_ verdicts: [Result<Void, any Error>]) -> [Ending] {
    for (start, verdict) in zip(starting, verdicts) { start.answer(verdict) }
    starting = []
    return land(unrecorded.count)
  }

  func shutDown(after wait: Span) {
    for attempt in attempts.values { attempt.shutDown(after: wait) }
  }

  private mutating func takeNews() {
    unrecorded += results.takeAll()
    starting += connections.starts.takeAll()
  }

  private mutating func land(_ count: Int) -> [Ending] {
    let endings: [Ending] = Array(unrecorded.prefix(count))
    unrecorded.removeFirst(count)
    for (attempt, _) in endings { attempts[attempt.run.key] = nil }
    return endings
  }
}
