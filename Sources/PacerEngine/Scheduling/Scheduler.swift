import PacerStore
import PacerSystem
import PacerTime

/// The scheduling core: a synchronous step that runs one batch of every activity with work due. The
/// daemon, `tick`, the simulator and the tests differ only in how they call it.
package final class Scheduler {
  package struct Step {
    package let now: Instant
    package let isClockFake: Bool
    /// Set while the clock is not to be believed. Work in flight is recorded, and none starts.
    package let hold: Failure?
    /// Whether it ran a batch or a checkpoint. If so, there may be more to do at once.
    package var didWork: Bool = false
    /// The earliest deadline still ahead.
    package var nextDue: Instant?
    package var failures: [(job: JobName, error: any Error)] = []
    /// Whether it looked only at the runs in flight. Step again within `Lull.longest`.
    package var isPartial: Bool = false
    var nextDueBesideRuns: Instant?
  }

  package let context: SchedulerContext
  package private(set) var isShuttingDown: Bool = false
  private(set) var activities: [any Activity]
  /// Activities that failed and have not got past it yet. They rest while the others go on.
  private(set) var cooldowns: [JobName: Cooldown] = [:]
  private let jobs: [JobName: JobDefinition]
  private var isRetired: Bool = false
  /// How long each activity has had work at every step.
  private var busy: [JobName: Stopwatch] = [:]
  var lull: Lull?

  /// `jobs` says which of the activities can be paused, and which wait after a gap.
  package init(
    _ activities: [any Activity], in context: SchedulerContext, jobs: [JobDefinition] = []
  ) {
    self.activities = activities + [Timekeeper(store: context.store)]
    self.context = context
    self.jobs = Dictionary(jobs.map { ($0.name, $0) }) { first, _ in first }
  }

  /// The last error of each activity that has not got past it yet.
  package var faults: [JobName: any Error] { cooldowns.mapValues(\.error) }

  package var inFlight: Int { activities.reduce(0) { $0 + $1.inFlight } }

  /// Adds an activity that runs ahead of the others in each step.
  package func prepend(_ activity: any Activity) {
    activities.insert(activity, at: 0)
    lull = nil
  }

  package func step() throws -> Step {
    try context.store.confirmIdentity()
    var (step, due): (Step, [any Activity]) = try context.store.read(survey)
    // A checkpoint is a step of its own, so that new work waits for it or a batch, and not both.
    if due.allSatisfy({ busy[$0.name] != nil }), context.store.checkpointIfDue() {
      step.didWork = true
      return step
    }
    context.store.leavesCheckpoints = true
    defer { context.store.leavesCheckpoints = false }
    leaveLongGap(in: step, due: due.map(\.name))
    for activity in due {
      do {
        if step.hold == nil {
          try activity.runBatch()
        } else {
          try context.store.atLastKnownTime(activity.runBatch)
        }
        // This batch succeeded, so the write lock is free: end its cooldown and those due to the
        // lock.
        cooldowns = cooldowns.filter { $0.key != activity.name && !$0.value.isBusy }
        step.didWork = true
        if (activity as? Runner)?.hasOnlyMadeHistory != true { lull?.disturb() }
      } catch let loss as StoreLost {
        throw loss
      } catch {
        fail(activity, with: error, in: &step)
        // The others would each wait out the same lock.
        if cooldowns[activity.name]?.isBusy == true { break }
      }
    }
    return step
  }

  /// Starts nothing more, and lets what is in flight run to its end. Keep stepping until then.
  package func retire() { isRetired = true }

  /// Retires, and asks the work in flight to end as soon as is safe. Runs have `wait` to finish.
  package func shutDown(after wait: Span = .zero) {
    isShuttingDown = true
    retire()
    for activity in activities { activity.shutDown(after: wait) }
  }

  private func leaveLongGap(in step: Step, due: [JobName]) {
    busy = Dictionary(due.map { ($0, busy[$0] ?? Stopwatch()) }) { first, _ in first }
    // Only work that has long been under way may be kept waiting.
    let isLongUnderWay: Bool = busy.values.map(\.elapsed).min() ?? .zero >= .seconds(1)
    let isOtherWorkNear: Bool = step.nextDue ?? .latest <= step.now + Store.longGap
    if isLongUnderWay && !isOtherWorkNear {
      context.store.leaveLongGapIfDue()
    }
  }

  private func survey(_ db: Transaction) throws -> (Step, due: [any Activity]) {
    if let lull, lull.lasts(at: db.now), cooldowns.isEmpty, !isRetired {
      var (step, due): (Step, [any Activity]) = try survey([lull.runner], in: db)
      step.nextDue.lower(to: lull.nextDue)
      step.isPartial = try !lull.isUndisturbed(in: context.store)
      let isBusy: Bool = !due.isEmpty || lull.runner.inFlight > 0
      if step.hold == nil, isBusy || !step.isPartial { return (step, due) }
    }
    lull = nil
    let mark: Int = try context.store.foreignCommitMark()
    let (step, due): (Step, [any Activity]) = try survey(activities, in: db)
    if step.hold == nil, due.allSatisfy({ $0 is Runner }),
      let runner = activities.last(where: { $0 is Runner }), runner.inFlight == inFlight
    {
      lull = Lull(but: runner, until: step.nextDueBesideRuns, from: db.now, commitMark: mark)
    }
    return (step, due)
  }

  private func survey(_ activities: [any Activity], in db: Transaction) throws -> (
    Step, due: [any Activity]
  ) {
    var step = Step(
      now: db.now, isClockFake: try db.get(.fakeNow) != nil,
      hold: try context.store.clockState(in: db).hold)
    // An admin's own run goes ahead even when the job is paused or waiting.
    let holds: Holds = context.trigger == .manual ? Holds() : try Holds(in: db)
    step.nextDue = holds.nextResumption
    var runsDue: Instant?
    var due: [any Activity] = []
    for activity in activities where cooldowns[activity.name]?.isResting != true {
      let endOfWait: Instant? = jobs[activity.name].flatMap(holds.endOfWait)
      step.nextDue.lower(to: endOfWait)
      // After a lasting error the activity starts nothing new, so that the same error cannot keep
      // it from recording the work in flight.
      let isDraining: Bool =
        cooldowns[activity.name]?.error.mayPass == false && activity.inFlight > 0
      // A pause of all jobs leaves the activities that are no job, such as the watch for alerts.
      let isPaused: Bool = jobs[activity.name] != nil && holds.stop(activity.name)
      let isHeld: Bool = step.hold != nil || endOfWait != nil || isPaused
      activity.mayStart = !isRetired && !isDraining && !isHeld
      guard step.hold == nil || activity.inFlight > 0 else { continue }
      do {
        let time: Instant? = try activity.nextDue(in: db)
        if let time, time <= db.now {
          due.append(activity)
        } else {
          if activity is Runner { runsDue = time } else { step.nextDue.lower(to: time) }
          if !isDraining { cooldowns[activity.name] = nil }
        }
      } catch  where db.isOpen {
        fail(activity, with: error, in: &step)
      }
    }
    step.nextDueBesideRuns = step.nextDue
    step.nextDue.lower(to: runsDue)
    return (step, due)
  }

  private func fail(_ activity: any Activity, with error: any Error, in step: inout Step) {
    cooldowns[activity.name] = Cooldown(error, following: cooldowns[activity.name])
    step.failures.append((activity.name, error))
  }
}

extension Cooldown {
  fileprivate var isBusy: Bool { (error as? StoreError)?.isBusy == true }
}

extension Instant? {
  /// Keeps the earlier of the two times.
  package mutating func lower(to time: Instant?) {
    if let time { self = Swift.min(self ?? time, time) }
  }
}
