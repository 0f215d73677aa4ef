import PacerSystem
import PacerTime
import Synchronization

/// Spaces the sends of several threads evenly, in real time whatever the store's clock says.
final class Throttle: Sendable {
  private let rate: Rate
  /// On the monotonic clock, in microseconds.
  private let nextSlot: Mutex<Int> = .init(0)

  init(_ rate: Rate) { self.rate = rate }

  func wait() {
    let now: Int = Stopwatch.monotonicMicroseconds
    let slot: Int = nextSlot.withLock { next in
      let slot: Int = max(next, now)
      next = slot + rate.gapMicroseconds
      return slot
    }
    // A signal may cut a sleep short.
    while case let wait = slot - Stopwatch.monotonicMicroseconds, wait > 0 {
      Thread.sleep(microseconds: wait)
    }
  }
}
