import PacerStore
import PacerSystem
import PacerTime

extension Scheduler {
  /// How many cooldowns in a row `settleAll` waits through. A job's first three total 7 s.
  private static let cooldownsWaitedOut: Int = 3

  /// Does all that is due and waits for what that starts, however long the store makes it wait to
  /// record the results. Returns the next deadline. A job that fails does not hold up the rest;
  /// its error is thrown at the end. After a stop, runs have `wait` to finish.
  @discardableResult
  package func settleAll(stoppingOn stop: (any StopRequest)? = nil, after wait: Span = .zero) throws
    -> Instant?
  {
    var shutdown: Shutdown?
    while true {
      if stop?.takeStop() == true {
        shutdown = Shutdown(waiting: wait, following: shutdown)
        shutDown(after: shutdown?.wait ?? .zero)
        if inFlight > 0, let wait = shutdown?.wait, wait > .zero {
          context.store.log.warn("stopping", ["in_flight": inFlight, "wait": wait])
        }
      }
      context.wakeup.reset()
      let outcome: Result<Step, any Error> = Result(catching: step)
      if case .success(let step) = outcome, step.didWork { continue }
      if case .failure(let error) = outcome, !error.mayPass { throw error }
      guard isWorthWaitingFor, shutdown?.isOver != true else {
        return try conclude(outcome.get())
      }
      if case .success(let step) = outcome {
        for (job, error) in step.failures where error.mayPass {
          context.store.log.warn("will try again", ["work": job, "error": "\(error)"])
        }
      }
      let sources: [Descriptor?] = [context.wakeup.descriptor, stop?.wakeup]
      let isPartial: Bool = if case .success(let step) = outcome { step.isPartial } else { false }
      waitUntilReadable(
        sources.compactMap { $0 }, milliseconds: isPartial ? Lull.longest.milliseconds : 100)
    }
  }

  /// Moves a sandbox's clock to `end`, stopping at every deadline on the way.
  /// `afterEachStop` must not write to the store.
  package func travel(to end: Instant, afterEachStop: (Instant) throws -> Void = { _ in }) throws {
    var now: Instant = try context.store.read(\.now)
    lull = nil
    defer { lull = nil }
    while true {
      try context.store.moveClock(to: min(now, end), isTravelling: true)
      lull?.isTravelling = true
      let next: Instant? = try settleAll()
      try afterEachStop(now)
      guard now < end else { return }
      now = min(next ?? end, end)
    }
  }

  private var isWorthWaitingFor: Bool {
    activities.contains { activity in
      // Results are lost only to an error that no waiting will mend.
      let isHopeless: Bool =
        cooldowns[activity.name].map { !$0.error.mayPass && $0.count > Self.cooldownsWaitedOut }
        == true
      if activity.inFlight > 0 { return !isHopeless }
      let mayRetry: Bool = activity.mayStart && !isShuttingDown && cooldowns[activity.name] == nil
      return mayRetry
        && activity.cooldowns.values.contains {
          $0.error.mayPass && $0.count <= Self.cooldownsWaitedOut
        }
    }
  }

  private func conclude(_ step: Step) throws -> Instant? {
    if let hold = step.hold { throw hold }
    let all: [JobName: Cooldown] = activities.reduce(cooldowns) { all, activity in
      all.merging(activity.cooldowns) { first, _ in first }
    }
    guard let (job, cooldown) = all.min(by: { $0.key < $1.key }) else { return step.nextDue }
    throw Failure.work("\(job): \(cooldown.error)")
  }
}
