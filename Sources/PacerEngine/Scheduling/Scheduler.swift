import PacerStore
import PacerSystem
import PacerTime

/// The scheduling core: a synchronous step that gives every activity with work due one turn.
/// The daemon, `tick`, the simulator and the tests differ only in how they call it.
package final class Scheduler {
  package struct Step {
    package let now: Instant
    package let isClockFake: Bool
    /// Whether anything had a turn. If so, there may be more to do at once.
    package var didWork: Bool = false
    /// The earliest deadline still ahead.
    package var nextDue: Instant?
    package var failures: [(job: JobName, error: any Error)] = []
  }

  package let workplace: Workplace
  private let activities: [any Activity]
  /// Activities that failed, and how long ago. They rest while the others go on.
  private var resting: [JobName: Stopwatch] = [:]
  package private(set) var isShuttingDown: Bool = false

  package static let restAfterFailure: Span = .seconds(1)

  package init(_ activities: [any Activity], at workplace: Workplace) {
    self.activities = activities
    self.workplace = workplace
  }

  package var inFlight: Int { activities.reduce(0) { $0 + $1.inFlight } }

  package func step() throws -> Step {
    resting = resting.filter { $0.value.elapsed < Self.restAfterFailure }
    var (step, due): (Step, [any Activity]) = try workplace.store.read(survey)
    for activity in due {
      do {
        try activity.takeTurn()
        step.didWork = true
        try workplace.pacing.yield()
      } catch {
        fail(activity, with: error, in: &step)
        // The others would each wait out the same lock.
        if (error as? StoreError)?.isBusy == true { break }
      }
    }
    return step
  }

  /// Starts nothing more. Keep stepping until nothing is in flight.
  package func shutDown() {
    isShuttingDown = true
    for activity in activities { activity.shutDown() }
  }

  private func survey(_ db: Transaction) throws -> (Step, due: [any Activity]) {
    // An admin's own run goes ahead even when the job is paused.
    let paused: Set<JobName> = workplace.trigger == .manual ? [] : try db.jobStates.paused()
    var step: Step = Step(now: db.now, isClockFake: try db.get(.fakeNow) != nil)
    var due: [any Activity] = []
    for activity in activities where resting[activity.name] == nil {
      activity.mayStart = !isShuttingDown && !paused.contains(activity.name)
      do {
        guard let time = try activity.nextDue(in: db) else { continue }
        if time <= db.now { due.append(activity) } else { step.nextDue.lower(to: time) }
      } catch {
        fail(activity, with: error, in: &step)
      }
    }
    return (step, due)
  }

  private func fail(_ activity: any Activity, with error: any Error, in step: inout Step) {
    resting[activity.name] = Stopwatch()
    step.failures.append((activity.name, error))
  }
}

extension Instant? {
  /// Keeps the earlier of the two times.
  package mutating func lower(to time: Instant?) {
    if let time { self = Swift.min(self ?? time, time) }
  }
}
