import PacerStore
import PacerSystem
import PacerTime

/// `SQL=`: statements run in one transaction with the record of their success, so exactly once.
struct SQLAction: Action {
  let script: Script

  /// SQL that writes keeps every other writer waiting, and the app commonly gives up after 5 s.
  static let usualTimeout: Span = .seconds(3)

  var rehearsal: any Action { self }

  func perform(_ attempt: Attempt) throws -> Outcome {
    let store: Store = try attempt.spare.take()
    let outcome: Outcome
    do {
      // A query that only reads holds up nobody, however slow it is.
      outcome = try store.read { try run(attempt, mayWrite: false, in: $0) }
    } catch is Script.NeedsWriteLock {
      outcome = try store.write { db in
        attempt.restartTimeout()
        let outcome: Outcome = try run(attempt, mayWrite: true, in: db)
        try attempt.queue.finish(attempt.run, with: outcome, in: db)
        return outcome
      }
    }
    attempt.echo?.show(outcome.output)
    return outcome
  }

  private func run(_ attempt: Attempt, mayWrite: Bool, in db: Transaction) throws -> Outcome {
    let parameters: [String: SQLValue] = [
      ":now": db.now.sqlValue, ":scheduled_at": attempt.run.scheduledAt.sqlValue,
      ":payload": attempt.run.payload.sqlValue, ":run_id": attempt.run.key.sqlValue,
    ]
    var tail: OutputTail = OutputTail()
    let changed: Int = try db.run(
      script, parameters: parameters, mayWrite: mayWrite, shouldStop: { attempt.stop != nil },
      visit: { tail.append((try $0.record().text + "\n").bytes) })
    return Outcome(
      isSuccess: true, result: "\(changed.counting("row")) changed", items: changed,
      output: tail.text)
  }
}
