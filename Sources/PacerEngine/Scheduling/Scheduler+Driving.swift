import PacerStore
import PacerSystem
import PacerTime

extension Scheduler {
  /// Does all that is due and waits for what that starts. Returns the next deadline.
  /// A job that fails does not hold up the rest; its error is thrown at the end.
  @discardableResult
  package func settleAll(stoppingOn signals: Signals? = nil) throws -> Instant? {
    var failures: [(job: JobName, error: any Error)] = []
    while true {
      if signals?.next() != nil { shutDown() }
      workplace.bell.reset()
      let step: Step = try step()
      failures += step.failures
      if step.didWork { continue }
      if inFlight > 0 && failures.count < Self.failuresBeforeGivingUp {
        let sources: [Descriptor?] = [workplace.bell.descriptor, signals?.descriptor]
        waitUntilReadable(sources.compactMap { $0 }, milliseconds: 100)
        continue
      }
      if let hold = step.hold { throw hold }
      if let first = failures.first { throw Failure.work("\(first.job): \(first.error)") }
      return step.nextDue
    }
  }

  /// Moves a sandbox's clock to `end`, stopping at every deadline on the way.
  package func travel(to end: Instant, afterEachStop: (Instant) throws -> Void = { _ in }) throws {
    var now: Instant = try workplace.store.read(\.now)
    while true {
      try workplace.store.moveClock(to: min(now, end), isTravelling: true)
      let next: Instant? = try settleAll()
      try afterEachStop(now)
      guard now < end else { return }
      now = min(next ?? end, end)
    }
  }

  /// Results in flight are worth a few tries to record, but not an endless wait.
  private static let failuresBeforeGivingUp: Int = 3
}
