import PacerStore
import PacerSystem
import PacerTime
import Synchronization

/// `SQL=`: statements run in one transaction with the record of their success, so exactly once.
final class SQLAction: Action {
  private let script: Script
  private let isKnownToWrite: Atomic<Bool> = .init(false)

  /// SQL that writes keeps every other writer waiting, and the app commonly gives up after 5 s.
  static let usualTimeout: Span = .seconds(3)
  static let foreignKeyRemedy: String = "Mend the SQL, or set ForeignKeys=no."
  static let lineComment: Failure = .input(
    "all that follows -- is a comment, continued lines too", remedy: "Use /* and */.")
  private static let parameters: [String] = [":now", ":scheduled_at", ":payload", ":run_id"]

  init(_ script: Script) { self.script = script }

  var rehearsal: any Action { self }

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

  /// A query that only reads holds up nobody, however slow it is. Nil if the script writes.
  private func query(_ attempt: Attempt) throws -> Outcome? {
    attempt.suspendTimeout()
    guard !isKnownToWrite.load(ordering: .relaxed) else { return nil }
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
    let run: Run = attempt.run
    let values: [any Storable] = [db.now, run.scheduledAt, run.payload, run.key]
    var output = RunOutput(of: attempt, isLive: false)
    let changed: Int = try db.run(
      script,
      parameters: Dictionary(uniqueKeysWithValues: zip(Self.parameters, values.map(\.sqlValue))),
      mayWrite: mayWrite, shouldStop: { attempt.stop != nil },
      visit: { output.append(($0.untyped.text + "\n").bytes) })
    return Outcome(
      ending: .succeeded, result: "\(changed.counting("row")) changed", items: changed,
      output: output.finish())
  }
}
