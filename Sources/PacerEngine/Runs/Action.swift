import PacerStore
import PacerSystem
import PacerTime
import Synchronization

/// Work that runs from start to end on its own thread, so it may be slow.
package protocol Action: Sendable {
  /// Throwing fails the attempt. It should return soon after `attempt.stop` is set.
  func perform(_ attempt: Attempt) throws -> Outcome
  /// What takes its place on a copy of the store. Only work that stays in the store may be itself.
  var rehearsal: any Action { get }
}

extension Action {
  package var rehearsal: any Action { StandIn(would: "work on files outside the store") }

  func outcome(of attempt: Attempt) -> Outcome {
    do {
      return try perform(attempt)
    } catch {
      return .failure(attempt.stopInWords ?? "\(error)")
    }
  }
}

/// The descriptors to which a run's output is copied for an admin who is watching.
package struct Echo: Sendable {
  let output: Int32
  let errors: Int32

  package init(output: Int32, errors: Int32) {
    self.output = output
    self.errors = errors
  }

  /// The run's record keeps the text too, so a closed pipe loses nothing.
  func show(_ text: String) {
    _ = writeAll((text.isEmpty || text.hasSuffix("\n") ? text : text + "\n").bytes, to: output)
  }
}

/// How an attempt ended.
package struct Outcome: Sendable {
  package let isSuccess: Bool
  package let result: String
  package var items: Int?
  package var exitStatus: Int?
  package var output: String = ""

  package static func success(_ result: String, items: Int? = nil) -> Outcome {
    Outcome(isSuccess: true, result: result, items: items)
  }

  package static func failure(_ result: String) -> Outcome {
    Outcome(isSuccess: false, result: result)
  }
}

/// One try at a run.
package final class Attempt: Sendable {
  package enum Stop: Sendable, Equatable {
    case timedOut
    case cancelled
    /// The run goes back in the queue, and the attempt does not count.
    case shuttingDown
  }

  package let run: Run
  package let location: StoreLocation
  let echo: Echo?
  let queue: RunQueue
  let spare: SpareStore
  private let stopwatch: Mutex<Stopwatch> = Mutex(Stopwatch())
  private let requestedStop: Mutex<Stop?> = Mutex(nil)

  init(run: Run, queue: RunQueue, location: StoreLocation, spare: SpareStore, echo: Echo?) {
    self.spare = spare
    self.run = run
    self.queue = queue
    self.location = location
    self.echo = echo
  }

  /// Timeouts use real time, even on a fake clock.
  package var timeLeft: Span { queue.job.policy.timeout - stopwatch.withLock { $0.elapsed } }

  /// Time spent waiting to begin is not the job's own.
  func restartTimeout() {
    stopwatch.withLock { $0 = Stopwatch() }
  }

  var wouldBeRetried: Bool {
    stop != .cancelled && queue.retries(run, isInterrupted: stop == .shuttingDown)
  }

  package var stop: Stop? {
    requestedStop.withLock { $0 } ?? (timeLeft <= .zero ? .timedOut : nil)
  }

  /// Prints for the admin who is watching, if there is one.
  package func show(_ text: String) { echo?.show(text) }

  /// For long work to call between its steps.
  package func checkStop() throws {
    if let stopInWords { throw Failure.work(stopInWords) }
  }

  var stopInWords: String? {
    switch stop {
    case .timedOut: "timed out after \(queue.job.policy.timeout)"
    case .cancelled: "cancelled"
    case .shuttingDown: "interrupted by a shutdown"
    case nil: nil
    }
  }

  func requestStop(_ reason: Stop) {
    let first: Stop = stop ?? reason
    requestedStop.withLock { $0 = first }
  }
}
