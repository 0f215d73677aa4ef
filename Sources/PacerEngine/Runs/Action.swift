import PacerStore
import PacerSystem
import PacerTime
import Synchronization

/// Work that runs from start to end on its own thread, so it may be slow.
package protocol Action: Sendable {
  /// Throwing fails the attempt. It should return soon after `attempt.stop` is set.
  func perform(_ attempt: Attempt) throws -> Outcome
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
  /// Whether an admin is watching, and wants the output as it comes.
  package let isAttended: Bool
  let queue: RunQueue
  private let stopwatch: Stopwatch = Stopwatch()
  private let requestedStop: Mutex<Stop?> = Mutex(nil)

  init(run: Run, queue: RunQueue, location: StoreLocation, isAttended: Bool) {
    self.run = run
    self.queue = queue
    self.location = location
    self.isAttended = isAttended
  }

  /// Timeouts use real time, even on a fake clock.
  package var timeLeft: Span { queue.job.policy.timeout - stopwatch.elapsed }

  package var stop: Stop? {
    requestedStop.withLock { stop in
      if stop == nil && timeLeft <= .zero { stop = .timedOut }
      return stop
    }
  }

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

  func requestStop(_ reason: Stop) { requestedStop.withLock { $0 = $0 ?? reason } }
}
