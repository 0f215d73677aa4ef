import PacerStore
import PacerTime

/// A moment in which only the runner has work. Asking every other activity again after each of its
/// commits would take as long as the commits do.
package struct Lull {
  let runner: any Activity
  /// Of all the others.
  let nextDue: Instant?
  private let start: Instant
  private let since: Stopwatch = .init()
  /// Nil once anything may have given the others work.
  private var commitMark: Int?
  /// Whether this thread's only other writes are moves of a fake clock.
  var isTravelling: Bool = false

  /// How late new work of another activity may be noticed while runs keep coming.
  package static let longest: Span = .milliseconds(5)

  init(but runner: any Activity, until nextDue: Instant?, from now: Instant, commitMark: Int) {
    (self.runner, self.nextDue, start, self.commitMark) = (runner, nextDue, now, commitMark)
  }

  /// The history of a run is due for retention after a day at the soonest.
  func lasts(at now: Instant) -> Bool {
    since.elapsed < Self.longest && start <= now && now < min(nextDue ?? .latest, start + .days(1))
  }

  mutating func disturb() { commitMark = nil }

  /// Whether the others are sure to have no work.
  func isUndisturbed(in store: Store) throws -> Bool {
    try isTravelling && commitMark == store.foreignCommitMark()
  }
}
