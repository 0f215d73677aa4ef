import PacerTime

/// The course of a stop: runs may finish, then they are asked to end, and then they are killed.
package struct Shutdown: Sendable {
  /// How long runs may go on.
  package let wait: Span
  private let stopwatch: Stopwatch = .init()

  package static let usualWait: Span = .seconds(45)
  /// The most that a command gets between SIGTERM and SIGKILL, whatever its `KillAfter=`.
  static let longestEnding: Span = .seconds(10)
  private static let timeToRecord: Span = .seconds(5)

  /// A second stop waits for nothing.
  package init(waiting wait: Span, following earlier: Shutdown? = nil) {
    self.wait = earlier == nil ? wait : .zero
  }

  /// Work still in flight after this long is left to its lease. A send may need the usual wait.
  package var length: Span { max(Self.usualWait, wait + Self.longestEnding + Self.timeToRecord) }

  package var isWaitOver: Bool { stopwatch.elapsed >= wait }
  var isEndingOver: Bool { stopwatch.elapsed >= wait + Self.longestEnding }
  package var isOver: Bool { stopwatch.elapsed >= length }
}
