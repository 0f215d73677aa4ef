import PacerSystem
import PacerTime

/// A wait, in real time, before work that failed is tried again.
package struct Cooldown {
  package let error: any Error
  /// How many there have been in a row.
  let count: Int
  private let rest: Span
  private let since: Stopwatch = .init()

  package static let firstRest: Span = .seconds(1)

  /// The rest doubles with each one in a row.
  init(_ error: any Error, following earlier: Cooldown?, longestRest: Span = firstRest) {
    self.error = error
    count = (earlier?.count ?? 0) + 1
    rest = min(earlier.map { $0.rest * 2 } ?? Self.firstRest, longestRest)
  }

  var isResting: Bool { since.elapsed < rest }
}
