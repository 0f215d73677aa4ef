import PacerMembers
import PacerTime

/// What a member has used of one meter in one period.
struct Tally: Decodable {
  var used: Int = 0
  var isWarned: Bool = false
  let startsAt: Instant
  let endsAt: Instant
}

/// Where one meter's counts are kept for one member.
protocol Counter {
  /// Of the running period, which may have nothing in it yet.
  func running() throws -> Tally
  /// Counts in the period that contains `time`. Returns its new tally, unless it was reset already.
  func add(_ amount: Int, at time: Instant) throws -> Tally?
  func markWarned(_ tally: Tally) throws
}

extension Quotas {
  func counter(of meter: Meter, for member: Member) throws -> any Counter {
    try scope.meters.definition(of: meter).map { MeterCounter(of: $0, for: member, in: scope) }
      ?? MonthlyCounter(meter: meter, member: member, scope: scope)
  }
}
