import PacerStore
import PacerSystem
import PacerTime

/// Works through a deadline job's due rows, one bounded batch at a time.
package final class Sweep: Activity {
  package var mayStart: Bool = true
  private let job: any DeadlineJob
  private let context: SchedulerContext
  private var size: BatchSize = .init()
  private var recorder: RunRecorder
  /// A sweep for one subject ends when that subject has nothing due, whatever the others have.
  private var isSubjectDone: Bool = false

  package init(_ job: any DeadlineJob, in context: SchedulerContext) {
    self.job = job
    self.context = context
    recorder = RunRecorder(job: job.name, in: context)
  }

  package var name: JobName { job.name }

  package func nextDue(in db: Transaction) throws -> Instant? {
    let due: Instant? = mayStart && !isSubjectDone ? try job.nextDue(in: db) : nil
    if due.map({ $0 > db.now }) ?? true { recorder.close() }
    return due
  }

  package func runBatch() throws {
    (recorder, isSubjectDone) = try context.store.write { db in
      // Another process may have got here first.
      guard let due = try job.nextDue(in: db), due <= db.now else {
        return (recorder, isSubjectDone)
      }
      context.store.noteLateness(db.now - due, of: name)
      let (stopwatch, changes): (Stopwatch, Int64) = (Stopwatch(), db.changeCount)
      let settled: Int = try job.settle(
        limit: size.rows(in: db), subject: context.subject, in: db)
      size.learn(rows: settled, took: stopwatch)
      let isDone: Bool = context.subject != nil && db.changeCount == changes
      guard job.isTrickle && context.trigger == .deadline else {
        return (try recorder.adding(settled, dueAt: due, in: db), isDone)
      }
      try db.runs.credit(settled, to: name, dueAt: due)
      return (recorder, isDone)
    }
  }
}
