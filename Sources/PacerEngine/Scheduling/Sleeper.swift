import PacerStore
import PacerSystem
import PacerTime

/// Sleeps until a deadline, or until any process commits, at almost no cost while idle.
package final class Sleeper {
  private let store: Store
  private let watch: FileWatch?
  private var commitMark: Int = 0
  private var sinceWrite: Stopwatch?
  /// Bounds how long something that brings no commit goes unnoticed, such as a process's death.
  package var longestSleep: Span = Sleeper.longestNap

  /// Bounds how long a step of the wall clock goes unnoticed.
  package static let longestNap: Span = .seconds(1)
  /// A commit becomes visible a little after its last write, and brings no event of its own.
  private static let afterWrite: (poll: Span, window: Span) = (.milliseconds(2), .milliseconds(100))
  private static let lastStretch: Span = .milliseconds(2)
  private static let pollWithoutWatch: Span = .milliseconds(20)

  package init(store: Store) {
    self.store = store
    do {
      watch = try FileWatch(path: store.location.walPath)
    } catch {
      watch = nil
      store.log.warn("polling for other processes' commits instead", ["error": "\(error)"])
    }
  }

  /// Call before looking at the store, so that a commit made during the look is not slept through.
  package func mark() throws { commitMark = try store.foreignCommitMark() }

  /// Like `sleep`, until the system's clock shows `time`. A sleep counts whole milliseconds and
  /// would overshoot, so the last two are spent in short naps.
  package func sleep(until time: Instant, orUntil sources: [Descriptor]) throws {
    let wait: Span = time - SystemClock().now
    guard wait <= Self.lastStretch else {
      return try sleep(for: wait - Self.lastStretch, orUntil: sources)
    }
    let stopwatch = Stopwatch()
    while SystemClock().now < time, stopwatch.elapsed <= Self.lastStretch {
      Thread.sleep(microseconds: 100)
    }
  }

  /// Returns early if another connection has committed since `mark()`, a source is readable, or the
  /// wall clock has stepped.
  package func sleep(for span: Span?, orUntil sources: [Descriptor]) throws {
    let (stopwatch, start): (Stopwatch, Instant) = (Stopwatch(), SystemClock().now)
    let total: Span = min(span ?? longestSleep, longestSleep)
    while try store.foreignCommitMark() == commitMark, stopwatch.elapsed < total {
      if watch?.reset() == true { sinceWrite = Stopwatch() }
      let isAlert: Bool = sinceWrite.map { $0.elapsed < Self.afterWrite.window } ?? false
      let poll: Span =
        isAlert ? Self.afterWrite.poll : watch == nil ? Self.pollWithoutWatch : Self.longestNap
      let watched: [Descriptor] = isAlert ? [] : [watch?.descriptor].compactMap { $0 }
      let nap: Span = min(poll, total - stopwatch.elapsed)
      waitUntilReadable(sources + watched, milliseconds: nap.milliseconds)
      let step: Span = SystemClock().now - (start + stopwatch.elapsed)
      if abs(step.milliseconds) > 2 || waitUntilReadable(sources, milliseconds: 0) { return }
    }
  }
}
