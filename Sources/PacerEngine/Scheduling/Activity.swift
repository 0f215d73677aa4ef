import PacerStore
import PacerSystem
import PacerTime

/// Something that takes turns on the scheduler's thread: a sweep, the job runner, the outbox.
package protocol Activity: AnyObject {
  var name: JobName { get }
  /// When it next needs a turn. A time not after `db.now` asks for one now.
  func nextDue(in db: Transaction) throws -> Instant?
  /// One short transaction's worth of work. Slow work goes to other threads, which ring the bell.
  func takeTurn() throws
  /// Work that other threads are doing, or whose result is not yet recorded.
  var inFlight: Int { get }
  /// While false it starts nothing, and asks for turns only to record work in flight.
  var mayStart: Bool { get set }
  /// For an activity that works for several jobs, those of them that could not go on.
  var setbacks: [JobName: Setback] { get }
  /// The process is about to exit: end the work in flight as soon as is safe.
  func shutDown()
}

extension Activity {
  package var inFlight: Int { 0 }
  package var setbacks: [JobName: Setback] { [:] }
  package func shutDown() {}
}

/// What an activity works with.
package struct Workplace {
  package let store: Store
  /// Wakes the scheduler's thread.
  package let bell: Bell
  /// How the runs made here appear in the history.
  package let trigger: Run.Trigger
  /// Set when an admin runs a job for one member.
  package let member: MemberKey?
  var echo: Echo?
  let runCount: RunCount = RunCount()

  package init(
    store: Store, bell: Bell, trigger: Run.Trigger = .deadline, member: MemberKey? = nil
  ) {
    self.store = store
    self.bell = bell
    self.trigger = trigger
    self.member = member
  }
}
