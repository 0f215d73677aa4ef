import PacerStore
import PacerSystem
import PacerTime
import Synchronization

/// `SQL=`: statements run in one transaction with the record of their success, so exactly once.
final class SQLAction: Action {
  let script: Script
  private let isKnownToWrite: Atomic<Bool> = .init(false)
  private let wasBrief: Atomic<Bool> = .init(false)

  /// SQL that writes keeps every other writer waiting, and the app commonly gives up after 5 s.
  static let usualTimeout: Span = .seconds(3)
  static let foreignKeyRemedy: String = "Mend the SQL, or set ForeignKeys=no."
  static let lineComment: Failure = .input(
    "all that follows -- is a comment, continued lines too", remedy: "Use /* and */.")
  private static let parameters: [String] = [":now", ":scheduled_at", ":payload", ":run_id"]
  private static let longestBrief: Span = .milliseconds(2)
  /// A run that turns out to be slow is undone after this, and starts again by itself.
  private static let longestShared: Span = .milliseconds(10)

  init(_ script: Script) { self.script = script }

  var rehearsal: any Action { self }

  var writes: Bool { isKnownToWrite.load(ordering: .relaxed) }

  /// Whether its last attempt showed that the next may share a commit.
  var isBrief: Bool {
    get { wasBrief.load(ordering: .relaxed) }
    set { wasBrief.store(newValue, ordering: .relaxed) }
  }

  func warnings(checkingSQLWith check: ScriptCheck) -> [Failure] {
    var warnings: [Failure] = []
    if case .failure(let error) = Result(catching: { try check(script, Self.parameters) }) {
      warnings.append(error as? Failure ?? .input("\(error)"))
    }
    if script.hasLineComment { warnings.append(Self.lineComment) }
    return warnings.map { $0.at("SQL") }
  }

  func perform(_ attempt: Attempt) throws -> Outcome {
    do {
      let outcome: Outcome = try query(attempt) ?? write(attempt)
      attempt.show(outcome.output)
      return outcome
    } catch let error as StoreError where error.breaksForeignKey {
      throw Failure.work("\(error)", remedy: Self.foreignKeyRemedy)
    }
  }

  /// As one of many in a transaction. Throws if the run needs an attempt of its own.
  func perform(_ run: Run, of queue: RunQueue, sharing db: Transaction) throws -> Outcome {
    let (logs, policy): (JobLogs, RunPolicy) = (queue.catalog.services.logs, queue.job.policy)
    var output: [UInt8] = []
    let changed: Int = try db.within(min(policy.timeout ?? Self.longestShared, Self.longestShared))
    {
      try db.run(script, parameters: Self.parameters, values: Self.values(of: run, in: db)) {
        output += Self.line(of: $0)
        guard output.count <= OutputTail.capacity else { throw Self.tooMuchOutput }
      }
    }
    var mask: SecretMask = logs.mask
    if !output.isEmpty { output = mask.pass(output) + mask.pass([]) }
    guard logs.needsOnlyRecord(output.count, under: policy) else { throw Self.tooMuchOutput }
    return Self.success(changing: changed, printing: String(utf8: output))
  }

  private static let tooMuchOutput: Failure = .work("its output needs a log")

  /// A query that only reads holds up nobody, however slow it is. Nil if the script writes.
  private func query(_ attempt: Attempt) throws -> Outcome? {
    attempt.suspendTimeout()
    guard !writes else { return nil }
    do {
      return try attempt.connections.forQueries.lend(from: attempt.location) { store in
        try store.read { try run(attempt, mayWrite: false, in: $0) }
      }
    } catch is Script.NeedsWriteLock {
      isKnownToWrite.store(true, ordering: .relaxed)
      return nil
    }
  }

  private func write(_ attempt: Attempt) throws -> Outcome {
    attempt.suspendTimeout()
    return try attempt.connections.forWritingSQL.lend(from: attempt.location) { store in
      try attempt.checkStop()
      return try store.write(for: script) { db in
        try attempt.queue.requireLease(on: attempt.run, in: db)
        let outcome: Outcome = try run(attempt, mayWrite: true, in: db)
        try attempt.queue.finish(attempt.run, with: outcome, in: store.catchUp(db))
        return outcome
      }
    }
  }

  private func run(_ attempt: Attempt, mayWrite: Bool, in db: Transaction) throws -> Outcome {
    try attempt.checkStop()
    attempt.restartTimeout()
    let values: [SQLValue] = Self.values(of: attempt.run, in: db)
    var output = RunOutput(of: attempt, isLive: false)
    let stopwatch = Stopwatch()
    let (changed, keepsToRows): (Int, Bool) = try db.run(
      script, parameters: Dictionary(uniqueKeysWithValues: zip(Self.parameters, values)),
      mayWrite: mayWrite, shouldStop: { attempt.stop != nil },
      visit: { output.append(Self.line(of: $0)) })
    let text: String = output.finish()
    let queue: RunQueue = attempt.queue
    isBrief =
      stopwatch.elapsed < Self.longestBrief && keepsToRows
      && queue.catalog.services.logs.needsOnlyRecord(output.tail.total, under: queue.job.policy)
    return Self.success(changing: changed, printing: text)
  }

  private static func values(of run: Run, in db: Transaction) -> [SQLValue] {
    [db.now.sqlValue, run.scheduledAt.sqlValue, run.payload.sqlValue, run.key.sqlValue]
  }

  private static func line(of row: Row) -> [UInt8] { (row.untyped.text + "\n").bytes }

  private static func success(changing rows: Int, printing output: String) -> Outcome {
    Outcome(
      ending: .succeeded, result: "\(rows.counting("row")) changed", items: rows, output: output)
  }
}
