import CLinux
import Glibc
import Synchronization

/// Shares out a fixed amount among threads, strictly in the order in which they ask.
package final class Semaphore: Sendable {
  /// Unchecked because its word is set once, atomically.
  private final class Waiter: @unchecked Sendable {
    let amount: Int
    let word: UnsafeMutablePointer<UInt32> = .allocate(capacity: 1)

    init(amount: Int) {
      self.amount = amount
      word.initialize(to: 0)
    }

    deinit { word.deallocate() }
  }

  private struct State {
    var free: Int
    var waiters: [Waiter] = []

    mutating func serveWaiters() {
      while let first = waiters.first, first.amount <= free {
        free -= first.amount
        futex_set_and_wake(waiters.removeFirst().word)
      }
    }
  }

  private let state: Mutex<State>

  package init(_ amount: Int) { state = Mutex(State(free: amount)) }

  package var waiterCount: Int { state.withLock { $0.waiters.count } }

  /// Returns false if the time ran out first. With no time given it waits for as long as it takes.
  @discardableResult
  package func acquire(_ amount: Int = 1, withinMilliseconds patience: Int64? = nil) -> Bool {
    let waiter: Waiter? = state.withLock { state in
      guard state.waiters.isEmpty, amount <= state.free else {
        state.waiters.append(Waiter(amount: amount))
        return state.waiters.last
      }
      state.free -= amount
      return nil
    }
    guard let waiter else { return true }
    let milliseconds: Int = Int(max(0, patience ?? 60_000))
    var timeout: timespec = timespec(
      tv_sec: milliseconds / 1000, tv_nsec: milliseconds % 1000 * 1_000_000)
    while true {
      errno = 0
      futex_wait_while_zero(waiter.word, &timeout)
      let isOutOfTime: Bool = errno == ETIMEDOUT && patience != nil
      let answer: Bool? = state.withLock { state in
        guard let place = state.waiters.firstIndex(where: { $0 === waiter }) else { return true }
        guard isOutOfTime else { return nil }
        state.waiters.remove(at: place)
        state.serveWaiters()
        return false
      }
      if let answer { return answer }
    }
  }

  package func release(_ amount: Int = 1) {
    state.withLock { state in
      state.free += amount
      state.serveWaiters()
    }
  }
}
