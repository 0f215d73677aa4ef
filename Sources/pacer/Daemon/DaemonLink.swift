import PacerEngine
import PacerSystem
import PacerTime
import Synchronization

/// Connects the API's threads to the daemon's: they post calls for the daemon to run, and read its
/// heartbeat.
final class DaemonLink: Sendable {
  let wakeup: Wakeup
  private let pendingCalls: Mailbox<@Sendable (SchedulerSet) -> Void> = Mailbox()
  private let pulse: Mutex<(since: Stopwatch, stall: String?)> = Mutex((Stopwatch(), nil))

  /// The loop comes round every second, every ten when idle, or every five on a locked store.
  private static let stalledAfter: Span = .seconds(15)

  init() throws { wakeup = try Wakeup() }

  /// Why no work is being done, if so.
  var stall: String? {
    let (since, stall): (Stopwatch, String?) = pulse.withLock { $0 }
    return since.elapsed < Self.stalledAfter
      ? stall : "the scheduler has not come round for \(since.elapsed.rounded)"
  }

  func beat(stall: String?) { pulse.withLock { $0 = (Stopwatch(), stall) } }

  /// Runs `work` on the daemon's thread, which alone knows what is in flight, and waits for it.
  func ask<Value: Sendable>(_ work: @escaping @Sendable (SchedulerSet) throws -> Value) throws
    -> Value
  {
    let answer: Mailbox<Result<Value, any Error>> = Mailbox()
    pendingCalls.post { schedulers in answer.post(Result { try work(schedulers) }) }
    wakeup.wake()
    guard let result = answer.take() else { throw Failure.work("the daemon gave no answer") }
    return try result.get()
  }

  func runPendingCalls(with schedulers: SchedulerSet) {
    wakeup.reset()
    for call in pendingCalls.takeAll() { call(schedulers) }
  }
}
