import PacerStore
import PacerSystem
import PacerTime

/// Works through a deadline job's due rows, one bounded batch a turn.
package final class Sweep: Activity {
  package var mayStart: Bool = true
  private let job: any DeadlineJob
  private let workplace: Workplace
  private var size: BatchSize = BatchSize()
  private var tally: Tally
  /// A sweep for one member ends when that member has nothing due, whatever the others have.
  private var isMemberDone: Bool = false

  package init(_ job: any DeadlineJob, at workplace: Workplace) {
    self.job = job
    self.workplace = workplace
    tally = Tally(job: job.name, trigger: workplace.trigger)
  }

  package var name: JobName { job.name }

  package func nextDue(in db: Transaction) throws -> Instant? {
    let due: Instant? = mayStart && !isMemberDone ? try job.nextDue(in: db) : nil
    if due.map({ $0 > db.now }) ?? true { tally.close() }
    return due
  }

  package func takeTurn() throws {
    (tally, isMemberDone) = try workplace.store.write { db in
      // Another process may have got here first.
      guard let due = try job.nextDue(in: db), due <= db.now else { return (tally, isMemberDone) }
      EngineMetrics.lateness.observe(seconds: (db.now - due).inSeconds, ["job": name.rawValue])
      let (stopwatch, changes): (Stopwatch, Int64) = (Stopwatch(), db.changeCount)
      let settled: Int = try job.settle(limit: size.rows(in: db), member: workplace.member, in: db)
      size.learn(rows: settled, took: stopwatch)
      let isDone: Bool = workplace.member != nil && db.changeCount == changes
      guard job.isTrickle && workplace.trigger == .deadline else {
        return (try tally.adding(settled, dueAt: due, in: db), isDone)
      }
      try db.runs.credit(settled, to: name, dueAt: due)
      return (tally, isDone)
    }
  }
}
