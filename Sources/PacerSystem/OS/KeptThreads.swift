import Synchronization

/// Gives each piece of work a thread to itself. One that has finished stays a moment for more,
/// since starting and ending a thread costs more than a quick request does.
package final class KeptThreads: Sendable {
  private final class Idle: Sendable {
    let work: Mutex<(@Sendable () -> Void)?> = .init(nil)
    let isCalled: Semaphore = .init(0)
  }

  private let idle: Mutex<[Idle]> = .init([])

  private static let millisecondsKept: Int64 = 200

  package init() {}

  package func run(_ work: @escaping @Sendable () -> Void) throws {
    guard Thread.standIn == nil else { return try Thread.detach(work) }
    if let thread = idle.withLock({ $0.popLast() }) {
      thread.work.withLock { $0 = work }
      return thread.isCalled.release()
    }
    let thread = Idle()
    thread.work.withLock { $0 = work }
    try Thread.detach { [self] in
      repeat { thread.work.withLock { $0.take() }?() } while awaitCall(of: thread)
    }
  }

  private func awaitCall(of thread: Idle) -> Bool {
    idle.withLock { $0.append(thread) }
    if thread.isCalled.acquire(withinMilliseconds: Self.millisecondsKept) { return true }
    let hasLeft: Bool = idle.withLock { all in
      all.firstIndex { $0 === thread }.map { all.remove(at: $0) } != nil
    }
    // One that is no longer on the list was called just as its time ran out.
    return !hasLeft && thread.isCalled.acquire()
  }
}
