import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package struct Quotas: Feature {
  let scope: Scope

  func open(for member: Member, anchor: QuotaAnchor?, day: Int?) throws {
    let anchor: QuotaAnchor = anchor ?? settings.quotas.anchor
    let day: Int = day ?? member.zone.date(at: member.joinedAt).day
    let months: MonthAnchor = MonthAnchor(anchor, day: day, zone: member.zone)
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
  package func limit(on usage: Usage, for member: Member) throws -> Int? {
    try limit(on: usage, for: member, with: scope.tiers.perks(of: member.tier))
  }

  private func limit(on usage: Usage, for member: Member, with perks: Perks) throws -> Int? {
    try usage.limit(in: perks).map { try $0 + scope.overrides.extra(usage, for: member.key) }
  }

  /// What is left and when it resets.
  package func report(on member: Member) throws -> JSON {
    let period: QuotaPeriod = try period(of: member.key)
    let perks: Perks = try scope.tiers.perks(of: member.tier)
    var report: JSON = [:]
    for usage in Usage.allCases {
      report[usage.plural] = Self.balance(
        period.used(usage), of: try limit(on: usage, for: member, with: perks))
    }
    return report.merging(Self.reset(of: period, for: member)).merging([
      "started_at": period.startsAt, "anchor": period.anchor,
      "anchor_day": period.anchor == .local ? period.anchorDay : 1,
    ])
  }

  static func balance(_ used: Int, of limit: Int?) -> JSON {
    ["used": used, "limit": limit, "remaining": limit.map { max(0, $0 - used) }]
  }

  static func reset(of period: QuotaPeriod, for member: Member) -> JSON {
    ["resets_at": period.endsAt, "resets_on": member.zone.date(at: period.endsAt)]
  }
}

extension Scope {
  package var quotas: Quotas { Quotas(scope: self) }
}
