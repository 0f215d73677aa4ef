import Glibc
import PacerSystem
import Synchronization

/// Tells the calendar time, which can jump either way. To measure a duration, use `Stopwatch`.
package protocol WallClock: Sendable {
  var now: Instant { get }
}

package struct SystemClock: WallClock {
  package init() {}

  package var now: Instant {
    Instant(milliseconds: Int64(microseconds(on: CLOCK_REALTIME).floored(by: 1000)))
  }
}

/// Stands still until it is moved.
package final class FakeClock: WallClock {
  private let current: Mutex<Instant>

  package init(_ start: Instant) { current = Mutex(start) }

  package var now: Instant { current.withLock { $0 } }

  package func set(_ instant: Instant) { current.withLock { $0 = instant } }

  package func advance(by span: Span) { current.withLock { $0 = $0 + span } }
}

/// Measures real time since its creation, whatever happens to the wall clock.
package struct Stopwatch: Hashable, Sendable {
  package static var monotonicMicroseconds: Int {
    Thread.standIn?.monotonicMicroseconds ?? microseconds(on: CLOCK_MONOTONIC)
  }

  private let start: Int = Stopwatch.monotonicMicroseconds

  package init() {}

  package var elapsedMicroseconds: Int { Stopwatch.monotonicMicroseconds - start }

  package var elapsed: Span { .milliseconds(elapsedMicroseconds / 1000) }
}

private func microseconds(on clock: clockid_t) -> Int {
  var reading = timespec()
  clock_gettime(clock, &reading)
  return reading.tv_sec * 1_000_000 + reading.tv_nsec / 1000
}

extension Log {
  /// Its lines are dated by the system's clock, even on a sandbox.
  package convenience init(level: Level? = .warning, format: Format = .text) {
    self.init(level: level, format: format) { SystemClock().now.description }
  }
}

extension SystemClock {
  /// Later than the true one by any time that the machine has spent suspended.
  package var bootTime: Instant { now - .milliseconds(Stopwatch.monotonicMicroseconds / 1000) }
}
