import PacerTime

package struct Limits: Sendable {
  /// The request line and the headers together.
  package var headBytes: Int = 16 << 10
  package var headerCount: Int = 100
  package var bodyBytes: Int = 1 << 20
  /// What the larger bodies of all requests may take together. Further ones wait, unread.
  package var sharedBodyBytes: Int = 4 << 20
  /// A body up to this size never waits.
  package var smallBodyBytes: Int = 16 << 10
  package var connections: Int = 512
  /// For a whole request to arrive once it has begun, and for a whole response to be taken.
  package var transferTime: Span = .seconds(10)
  /// Between requests. Longer than nginx keeps an idle connection, so that nginx closes first.
  package var idleTime: Span = .seconds(75)

  package init() {}
}
