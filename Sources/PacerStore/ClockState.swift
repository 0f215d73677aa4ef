import PacerSystem
import PacerTime

/// How the present compares with the last time that the store knew to be right.
package struct ClockState: Sendable {
  package let now: Instant
  /// Nil in a sandbox, whose clock may jump as far as it likes.
  package let lastKnown: Instant?
  package let longestJump: Span

  package static let usualLongestJump: Span = .days(45)
  /// A longer time since the last known time counts as a gap: either an outage, or a clock that
  /// jumped ahead by too little to put work on hold.
  package static let longestSilence: Span = .days(1)
  private static let refreshInterval: Span = .hours(1)

  /// Negative after the clock has stepped back.
  package var lead: Span { now - (lastKnown ?? now) }

  /// When the last known time next needs writing down.
  package var refreshAt: Instant? { lastKnown.map { $0 + Self.refreshInterval } }

  /// Why nothing may be written, if that is so.
  package var hold: Failure? {
    guard let lastKnown, lead > longestJump else { return nil }
    return Failure.work(
      "all work is on hold: the clock says \(now), \(lead.wholeDays.counting("day")) after the "
        + "store's last known time, \(lastKnown)",
      remedy: "Correct the clock or, if it is right, run 'pacer clock accept'."
    ).because(.passing)
  }
}

extension Meta<Instant> {
  static var lastKnown: Meta { Meta("last_known_at") }
  static var gapEnd: Meta { Meta("gap_ended_at") }
}

extension Transaction {
  /// When the latest gap ended. One that no write has recorded yet ends now.
  package func lastGapEnd() throws -> Instant? {
    let silence: Span = try now - (get(.lastKnown) ?? now)
    return silence > ClockState.longestSilence ? now : try get(.gapEnd)
  }

  /// Takes the present as the last known time.
  package func trustClock() throws {
    if let end = try lastGapEnd() { try set(.gapEnd, to: min(end, now)) }
    try set(.lastKnown, to: now)
  }
}
