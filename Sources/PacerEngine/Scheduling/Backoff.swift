import PacerSystem
import PacerTime

/// Exponential delays between attempts, with jitter that is the same on every replay.
package struct Backoff: Sendable, Equatable {
  package let first: Span
  package let longest: Span

  package init(first: Span, longest: Span) {
    self.first = first
    self.longest = longest
  }

  /// Doubles with each attempt up to `longest`, plus up to a quarter more.
  package func delay(afterAttempt attempt: Int, of item: String) -> Span {
    let base: Span = min(first * (1 << (attempt.clamped(to: 1...40) - 1)), max(first, longest))
    return base + jitter(upTo: .milliseconds(Int(base.milliseconds / 4)), for: "\(item)/\(attempt)")
  }
}

/// A span below `limit` that depends only on `item`.
package func jitter(upTo limit: Span, for item: String) -> Span {
  guard limit > .zero else { return .zero }
  let hash: Int = Digest.sha256(item.bytes).prefix(7).reduce(0) { $0 << 8 | Int($1) }
  return .milliseconds(hash % Int(limit.milliseconds))
}
