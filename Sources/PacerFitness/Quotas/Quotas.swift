import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

struct Balance: Record {
  let used: Int
  /// Nil if unlimited.
  let limit: Int?
  let remaining: Int?

  init(used: Int, limit: Int?) {
    self.used = used
    self.limit = limit
    remaining = limit.map { max(0, $0 - used) }
  }
}

/// Where a member stands on one meter.
struct MeterStanding: Record {
  @Inline var balance: Balance
  let resetsAt: Instant
  let resetsOn: CivilDate
}

package struct QuotaReport: Record {
  let messages: Balance
  let calls: Balance
  let resetsAt: Instant
  let resetsOn: CivilDate
  let startedAt: Instant
  let anchor: QuotaAnchor
  let anchorDay: Int
  /// Those that admins added, by name.
  let meters: Ordered<MeterStanding>
}

package struct Quotas: Operations {
  package let scope: Scope

  func open(for member: Member, anchor: QuotaAnchor?, day: Int?) throws {
    let anchor: QuotaAnchor = anchor ?? settings.quotas.anchor
    let day: Int = day ?? member.zone.date(at: member.joinedAt).day
    let months = MonthAnchor(anchor, day: day, zone: member.zone)
    try db.run(
      """
      INSERT INTO pacer_quotas (member, anchor, anchor_day, starts_at, ends_at, ends_zone)
      VALUES (\(member.key), \(anchor), \(day), \(months.boundary(atOrBefore: now)),
        \(months.boundary(after: now)), \(anchor == .local ? member.zone : nil))
      """)
  }

  /// The running period keeps its end.
  func setAnchor(_ anchor: QuotaAnchor?, day: Int?, for member: MemberKey) throws {
    guard anchor != nil || day != nil else { return }
    try db.run(
      """
      UPDATE pacer_quotas
      SET anchor = coalesce(\(anchor), anchor), anchor_day = coalesce(\(day), anchor_day)
      WHERE member = \(member)
      """)
  }

  package func period(of member: MemberKey) throws -> QuotaPeriod {
    let sql: SQL = "SELECT * FROM pacer_quotas WHERE member = \(member)"
    guard let period = try db.first(sql, as: QuotaPeriod.init) else {
      throw Failure.work("the member has no quota period")
    }
    return period
  }

  /// The tier's, with any extras that were granted. Nil if unlimited.
  func limit(on meter: Meter, for member: Member) throws -> Int? {
    try limit(on: meter, for: member, with: scope.tiers.perks(of: member.tier))
  }

  func limit(on meter: Meter, for member: Member, with perks: Perks) throws -> Int? {
    try perks.limit(on: meter).map { try $0 + scope.overrides.extra(of: meter, for: member.key) }
  }

  func standing(of member: Member, on meter: Meter) throws -> MeterStanding {
    let tally: Tally = try counter(of: meter, for: member).running()
    return MeterStanding(
      balance: Balance(used: tally.used, limit: try limit(on: meter, for: member)),
      resetsAt: tally.endsAt, resetsOn: member.zone.date(at: tally.endsAt))
  }

  /// What is left and when it resets.
  package func report(on member: SettledMember) throws -> QuotaReport {
    let period: QuotaPeriod = try period(of: member.key)
    let perks: Perks = try scope.tiers.perks(of: member.tier)
    func balance(_ meter: Meter) throws -> Balance {
      Balance(
        used: period.tally(of: meter).used, limit: try limit(on: meter, for: member, with: perks))
    }
    let added: [Meter] = try scope.meters.all().map(\.meter)
    return QuotaReport(
      messages: try balance(.message), calls: try balance(.call), resetsAt: period.endsAt,
      resetsOn: member.zone.date(at: period.endsAt), startedAt: period.startsAt,
      anchor: period.anchor, anchorDay: period.anchor == .local ? period.anchorDay : 1,
      meters: Ordered(try added.map { ($0.rawValue, try standing(of: member, on: $0)) }))
  }

  func summary(of member: Member, in words: EventWords) throws -> [String] {
    func used(_ meter: Meter) throws -> String {
      let balance: Balance = try standing(of: member, on: meter).balance
      return balance.limit.map { "\(balance.used) of \(meter.counted($0))" }
        ?? "\(meter.counted(balance.used)) (no limit)"
    }
    let added: [String] = try scope.meters.all().map {
      let end: Instant = try standing(of: member, on: $0.meter).resetsAt
      return "Has used \(try used($0.meter)) in the \($0.period.rawValue) that ends at "
        + "\(words.bothTimes(end))."
    }
    let period: QuotaPeriod = try period(of: member.key)
    let anchor: String =
      period.anchor == .utc ? "00:00 UTC on the 1st" : "local midnight on day \(period.anchorDay)"
    return [
      "Has used \(try used(.message)) and \(try used(.call)). The quota resets at "
        + "\(words.bothTimes(period.endsAt)); its anchor is \(anchor)."
    ] + added
  }

  /// Changes the count of the period that contains `time`, running or archived.
  func addCalls(_ amount: Int, at time: Instant, for member: MemberKey) throws {
    let isArchived: Bool = try time < period(of: member).startsAt
    let table: SQL = isArchived ? "pacer_quota_history" : "pacer_quotas"
    try db.run(
      """
      UPDATE \(table) SET calls = max(0, calls + \(amount))
      WHERE member = \(member) AND starts_at <= \(time) AND (ends_at > \(time) OR \(!isArchived))
      """)
  }

  /// After the zone data changes, keeps the period's end at midnight on the same date, in the zone
  /// that the end was computed in.
  func followZoneData(for member: Member) throws {
    let local: (Instant, Zone)? = try db.first(
      """
      SELECT ends_at, ends_zone FROM pacer_quotas
      WHERE member = \(member.key) AND ends_zone IS NOT NULL
      """)
    guard let (old, zone) = local else { return }
    let new: Instant = zone.midnight(nearest: old)
    let row: Int64 = member.key.rawValue
    try scope.move(row, of: .quotaReset, from: old, to: new)
    if new != old { try scope.runHooks(on: QuotaPeriodsMoved(members: row...row)) }
  }
}

extension Scope {
  package var quotas: Quotas { Quotas(scope: self) }
}
