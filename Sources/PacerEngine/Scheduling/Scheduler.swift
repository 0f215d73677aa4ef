import PacerStore
import PacerSystem
import PacerTime

/// The scheduling core: a synchronous step that gives every activity with work due one turn.
/// The daemon, `tick`, the simulator and the tests differ only in how they call it.
package final class Scheduler {
  package struct Step {
    package let now: Instant
    package let isClockFake: Bool
    /// Set while the clock is not to be believed. Work in flight is recorded, and none starts.
    package let hold: Failure?
    /// Whether anything had a turn. If so, there may be more to do at once.
    package var didWork: Bool = false
    /// The earliest deadline still ahead.
    package var nextDue: Instant?
    package var failures: [(job: JobName, error: any Error)] = []
  }

  package let workplace: Workplace
  /// The last error of each activity that has not got past it yet.
  package private(set) var faults: [JobName: any Error] = [:]
  private var activities: [any Activity]
  private let jobsThatWait: [JobDefinition]
  /// Activities that failed, and how long ago. They rest while the others go on.
  private var resting: [JobName: Stopwatch] = [:]
  package private(set) var isShuttingDown: Bool = false
  private var isRetired: Bool = false
  /// How long each activity has had work at every step.
  private var busy: [JobName: Stopwatch] = [:]

  package static let restAfterFailure: Span = .seconds(1)

  /// `jobs` says which of the activities wait after a gap.
  package init(_ activities: [any Activity], at workplace: Workplace, jobs: [JobDefinition] = []) {
    self.activities =
      activities.filter { $0 is InboxSweep } + activities.filter { !($0 is InboxSweep) }
      + [Timekeeper(store: workplace.store)]
    self.workplace = workplace
    jobsThatWait = workplace.trigger == .manual ? [] : jobs.filter { $0.waitAfterGap > .zero }
  }

  package var inFlight: Int { activities.reduce(0) { $0 + $1.inFlight } }

  /// Adds an activity that takes its turn ahead of the others.
  package func prepend(_ activity: any Activity) { activities.insert(activity, at: 0) }

  package func step() throws -> Step {
    resting = resting.filter { $0.value.elapsed < Self.restAfterFailure }
    var (step, due): (Step, [any Activity]) = try workplace.store.read(survey)
    try pace(step, due: due.map(\.name))
    for activity in due {
      do {
        if step.hold == nil {
          try activity.takeTurn()
        } else {
          try workplace.store.atLastKnownTime(activity.takeTurn)
        }
        faults[activity.name] = nil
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

  /// Starts nothing more, and lets what is in flight run to its end. Keep stepping until then.
  package func retire() { isRetired = true }

  /// Retires, and asks the work in flight to end as soon as is safe.
  package func shutDown() {
    isShuttingDown = true
    retire()
    for activity in activities { activity.shutDown() }
  }

  private func pace(_ step: Step, due: [JobName]) throws {
    if busy.isEmpty { try workplace.pacing.resume() }
    busy = Dictionary(due.map { ($0, busy[$0] ?? Stopwatch()) }) { first, _ in first }
    // Only work that has long been under way may be kept waiting.
    if !due.isEmpty, busy.values.allSatisfy({ $0.elapsed >= .seconds(1) }),
      step.nextDue ?? .latest > step.now + Pacing.longGap
    {
      try workplace.pacing.leaveLongGapIfDue()
    }
  }

  private func survey(_ db: Transaction) throws -> (Step, due: [any Activity]) {
    var step: Step = Step(
      now: db.now, isClockFake: try db.get(.fakeNow) != nil,
      hold: try workplace.store.clockState(in: db).hold)
    // An admin's own run goes ahead even when the job is paused or waiting.
    var stopped: Set<JobName> = workplace.trigger == .manual ? [] : try db.jobStates.paused()
    for job in jobsThatWait {
      guard let end = try job.endOfWait(in: db) else { continue }
      stopped.insert(job.name)
      step.nextDue.lower(to: end)
    }
    var due: [any Activity] = []
    var areSweepsHeld: Bool = false
    for activity in activities where resting[activity.name] == nil {
      activity.mayStart = !isRetired && step.hold == nil && !stopped.contains(activity.name)
      guard step.hold == nil || activity.inFlight > 0 else { continue }
      do {
        let time: Instant? = try activity.nextDue(in: db)
        if let inbox = activity as? InboxSweep { areSweepsHeld = inbox.holdsSweeps }
        if let time, time <= db.now {
          if !(areSweepsHeld && activity is Sweep) { due.append(activity) }
        } else {
          step.nextDue.lower(to: time)
          faults[activity.name] = nil
        }
      } catch  where db.isOpen {
        fail(activity, with: error, in: &step)
      }
    }
    return (step, due)
  }

  private func fail(_ activity: any Activity, with error: any Error, in step: inout Step) {
    resting[activity.name] = Stopwatch()
    faults[activity.name] = error
    step.failures.append((activity.name, error))
  }
}

extension Instant? {
  /// Keeps the earlier of the two times.
  package mutating func lower(to time: Instant?) {
    if let time { self = Swift.min(self ?? time, time) }
  }
}
