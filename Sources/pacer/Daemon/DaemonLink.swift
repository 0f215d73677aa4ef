import PacerEngine
import PacerSystem
import PacerTime
import Synchronization

/// Between the daemon's own thread and the API's: errands one way, and signs of life the other.
final class DaemonLink: Sendable {
  let bell: Bell
  private let errands: Mailbox<@Sendable (Scheduler) -> Void> = Mailbox()
  private let pulse: Mutex<(since: Stopwatch, trouble: String?)> = Mutex((Stopwatch(), nil))

  /// The loop comes round every second, or every five while the store is locked.
  private static let stalledAfter: Span = .seconds(15)

  init() throws { bell = try Bell() }

  /// Why no work is being done, if so.
  var stall: String? {
    let (since, trouble): (Stopwatch, String?) = pulse.withLock { $0 }
    return since.elapsed < Self.stalledAfter
      ? trouble : "the scheduler has not come round for \(since.elapsed.rounded)"
  }

  func beat(trouble: String?) { pulse.withLock { $0 = (Stopwatch(), trouble) } }

  /// Runs `work` on the daemon's thread, which alone knows what is in flight, and waits for it.
  func ask<Value: Sendable>(_ work: @escaping @Sendable (Scheduler) throws -> Value) throws -> Value
  {
    let answer: Mailbox<Result<Value, any Error>> = Mailbox()
    errands.post { scheduler in answer.post(Result { try work(scheduler) }) }
    bell.ring()
    guard let result = answer.take() else { throw Failure.work("the daemon gave no answer") }
    return try result.get()
  }

  func runErrands(with scheduler: Scheduler) {
    bell.reset()
    for errand in errands.takeAll() { errand(scheduler) }
  }
}
