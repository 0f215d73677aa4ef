import PacerStore
import PacerSystem
import PacerTime

/// Something that runs in batches on the scheduler's thread: a sweep, the job runner, the outbox.
package protocol Activity: AnyObject {
  var name: JobName { get }
  /// When it next needs to run a batch. A time not after `db.now` asks for one now.
  func nextDue(in db: Transaction) throws -> Instant?
  /// One short transaction's worth of work. Slow work goes to other threads, which wake the
  /// scheduler when they finish.
  func runBatch() throws
  /// Work that other threads are doing, or whose result is not yet recorded.
  var inFlight: Int { get }
  /// While false it starts nothing, and asks for batches only to record work in flight.
  var mayStart: Bool { get set }
  /// For an activity that works for several jobs, those of them that could not go on.
  var cooldowns: [JobName: Cooldown] { get }
  /// The process is about to exit: end the work in flight as soon as is safe. Work that would have
  /// to start again may go on for `wait`.
  func shutDown(after wait: Span)
}

extension Activity {
  package var inFlight: Int { 0 }
  package var cooldowns: [JobName: Cooldown] { [:] }
  package func shutDown(after wait: Span) {}
}

/// What an activity works with.
package struct SchedulerContext {
  package let store: Store
  /// Wakes the scheduler's thread.
  package let wakeup: Wakeup
  /// How the runs made here appear in the history.
  package let trigger: Run.Trigger
  /// Set when an admin runs a job for one subject.
  package let subject: SubjectKey?
  /// Whether the process stays, and so will come back to work that it puts off.
  package var isResident: Bool = false
  var echo: Echo?
  /// Set for the activities of a catalog's jobs.
  package internal(set) var origins: OriginCheck?
  let runCount: RunCount = .init()
  /// For an admin's SQL on the scheduler's thread, where the app's foreign keys may be enforced.
  let forScripts: StorePool = .init(size: 1)

  package init(
    store: Store, wakeup: Wakeup, trigger: Run.Trigger = .deadline, subject: SubjectKey? = nil
  ) {
    self.store = store
    self.wakeup = wakeup
    self.trigger = trigger
    self.subject = subject
  }
}
