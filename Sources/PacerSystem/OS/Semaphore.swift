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

    mutating func serveWaiters() -> [Waiter] {
      var served: [Waiter] = []
      while let first = waiters.first, first.amount <= free {
        free -= first.amount
        served.append(waiters.removeFirst())
      }
      return served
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
    let milliseconds = Int(max(0, patience ?? 60_000))
    var timeout = timespec(
      tv_sec: milliseconds / 1000, tv_nsec: milliseconds % 1000 * 1_000_000)
    while true {
      errno = 0
      if futex_wait_until_set(waiter.word, &timeout) { return true }
      guard errno == ETIMEDOUT, patience != nil else { continue }
      return change { state in
        // A waiter that is no longer in the queue was served just as its time ran out.
        guard let place = state.waiters.firstIndex(where: { $0 === waiter }) else { return true }
        state.waiters.remove(at: place)
        return false
      }
    }
  }

  package func release(_ amount: Int = 1) { change { $0.free += amount } }

  /// Waiters are woken after the mutex is released. Otherwise a woken thread could take this one's
  /// processor core, only to spin on the mutex.
  private func change<Value: Sendable>(_ body: (inout State) -> Value) -> Value {
    var served: [Waiter] = []
    let value: Value = state.withLock { state in
      defer { served = state.serveWaiters() }
      return body(&state)
    }
    for waiter in served { withExtendedLifetime(waiter) { futex_set_and_wake(waiter.word) } }
    return value
  }
}
