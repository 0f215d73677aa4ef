import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// A booked call counts in the period in which it falls. Until that period begins, the booking
/// itself is the record, marked as being ahead.
struct CallAllowance: Operations {
  let scope: Scope
  /// Takes a call or refuses. Returns whether it falls after the running period.
  func holdCall(at time: Instant, for member: Member) throws -> Bool {
    let period: QuotaPeriod = try scope.quotas.period(of: member.key)
    // A slot can precede the running period only if the clock went back. Its call would be charged
    // to the running period but refunded to an earlier one, so it is refused.
    guard time >= period.startsAt else { throw Slots.notOffered }
    guard time >= period.endsAt else {
      _ = try scope.quotas.use(.call, by: member.key)
      return false
    }
    let perks: Perks = try scope.tiers.perks(of: scope.subscriptions.tier(of: member, at: time))
    let (later, held): (QuotaPeriod, Int) = try calls(around: time, of: member)
    guard let limit = try callLimit(at: time, of: member, on: perks), held >= limit else {
      return true
    }
    throw try scope.at(time).quotas.refusal(
      of: .call, limit: limit, until: later.endsAt, member: member)
  }

  /// Whether the period that contains `time` holds more calls than these perks give.
  func isOverbooked(at time: Instant, by member: Member, on perks: Perks) throws -> Bool {
    try calls(around: time, of: member).held > callLimit(at: time, of: member, on: perks) ?? .max
  }

  private func callLimit(at time: Instant, of member: Member, on perks: Perks) throws -> Int? {
    try scope.at(time).quotas.limit(on: .call, for: member, with: perks)
  }

  /// The running or later period that contains `time`, and how many calls it holds.
  private func calls(around time: Instant, of member: Member) throws -> (QuotaPeriod, held: Int) {
    var period: QuotaPeriod = try scope.quotas.period(of: member.key)
    while period.endsAt <= time {
      period = QuotaPeriod(after: period, in: member.zone, atLeast: settings.quotas.shortestPeriod)
    }
    let ahead: Int = try db.count(
      """
      SELECT count(*) FROM pacer_bookings WHERE member = \(member.key) AND is_ahead = 1
        AND starts_at >= \(period.startsAt) AND starts_at < \(period.endsAt)
      """)
    return (period, period.calls + ahead)
  }

  /// Counts the calls whose period has begun. One indexed statement serves a whole batch of
  /// resets, so members without a booking cost nothing.
  func countBookedCalls(of members: ClosedRange<Int64>) throws {
    let calls: [(MemberKey, Instant)] = try db.all(
      """
      UPDATE pacer_bookings SET is_ahead = 0
      WHERE is_ahead = 1 AND member BETWEEN \(members.lowerBound) AND \(members.upperBound)
        AND starts_at < (SELECT ends_at FROM pacer_quotas WHERE member = pacer_bookings.member)
      RETURNING member, starts_at
      """)
    for (member, time) in calls { try scope.quotas.addCalls(1, at: time, for: member) }
  }

}

extension Scope {
  var callAllowance: CallAllowance { CallAllowance(scope: self) }
}
