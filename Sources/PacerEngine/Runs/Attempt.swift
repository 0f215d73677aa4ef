import PacerStore
import PacerSystem
import PacerTime
import Synchronization

/// One try at a run.
package final class Attempt: Sendable {
  package enum Stop: Sendable, Equatable {
    case timedOut, cancelled, shuttingDown
  }

  package let run: Run
  package let location: StoreLocation
  let echo: Echo?
  let queue: RunQueue
  let connections: RunConnections
  /// Nil while the attempt is waiting to begin.
  private let stopwatch: Mutex<Stopwatch?> = Mutex(Stopwatch())
  private let requestedStop: Mutex<Stop?> = Mutex(nil)
  private let shutdown: Mutex<Shutdown?> = Mutex(nil)

  init(run: Run, queue: RunQueue, location: StoreLocation, connections: RunConnections, echo: Echo?)
  {
    self.run = run
    self.queue = queue
    self.location = location
    self.connections = connections
    self.echo = echo
  }

  /// Nil if there is no limit. Timeouts use real time, even on a fake clock.
  var timeLeft: Span? {
    queue.job.policy.timeout.map { $0 - (stopwatch.withLock { $0?.elapsed } ?? .zero) }
  }

  /// Time spent waiting to begin is not the job's own.
  func suspendTimeout() { stopwatch.withLock { $0 = nil } }

  func restartTimeout() { stopwatch.withLock { $0 = Stopwatch() } }

  package var stop: Stop? {
    requestedStop.withLock { first in
      let isLate: Bool = timeLeft.map { $0 <= .zero } ?? false
      let isClosing: Bool = shutdown.withLock { $0?.isWaitOver } ?? false
      // A stop keeps its first reason, but a timeout's stopwatch may yet be restarted.
      if first == nil && !isLate && isClosing { first = .shuttingDown }
      return first ?? (isLate ? .timedOut : nil)
    }
  }

  /// Whether the process cannot wait any longer for a command to end by itself.
  var isOutOfTime: Bool { shutdown.withLock { $0?.isEndingOver } ?? false }

  /// Prints for the admin who is watching, if there is one.
  package func show(_ text: String) { echo?.show(text) }

  /// For long work to call between its steps.
  package func checkStop() throws {
    if let outcomeOfStop { throw Failure.work(outcomeOfStop.result) }
  }

  var outcomeOfStop: Outcome? {
    switch stop {
    case .timedOut: .failure("timed out after \(queue.job.policy.timeout ?? .zero)")
    case .cancelled: .failure("cancelled")
    // An admin who stops their own run does not want it started again.
    case .shuttingDown where run.isReserved:
      Outcome(ending: .failed, result: "'pacer run' or its daemon was stopped", isWithdrawn: true)
    case .shuttingDown: .interrupted(by: .shutdown, "interrupted by a shutdown")
    case nil: nil
    }
  }

  func cancel() {
    let first: Stop = stop ?? .cancelled
    requestedStop.withLock { $0 = first }
  }

  func shutDown(after wait: Span) {
    shutdown.withLock { if $0?.isWaitOver != true { $0 = Shutdown(waiting: wait) } }
  }
}

/// The connections that all of a process's runs share, however many jobs there are.
struct RunConnections: Sendable {
  let forQueries: StorePool = .init(size: 8)
  /// Only one, so that a single run at a time stands between any other writer and the lock.
  let forWritingSQL: StorePool = .init(size: 1)
  let forRequests: KeptConnections = .init()
  let starts: Mailbox<CommandStart> = .init()
  let runner: Wakeup
}
