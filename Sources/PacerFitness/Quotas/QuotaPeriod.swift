import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// A member's running period for messages and calls.
package struct QuotaPeriod: Sendable {
  package let anchor: QuotaAnchor
  package let anchorDay: Int
  package let startsAt: Instant
  package let endsAt: Instant
  let messages: Int
  let calls: Int
  let isWarned: Bool

  init(row: Row) throws {
    anchor = try row["anchor"]
    anchorDay = try row["anchor_day"]
    startsAt = try row["starts_at"]
    endsAt = try row["ends_at"]
    messages = try row["messages"]
    calls = try row["calls"]
    isWarned = try row["warned"]
  }

  init(after last: QuotaPeriod, in zone: Zone, atLeast shortest: Span) {
    anchor = last.anchor
    anchorDay = last.anchorDay
    startsAt = last.endsAt
    endsAt = MonthAnchor(last.anchor, day: last.anchorDay, zone: zone).periodEnd(
      from: last.endsAt, atLeast: shortest)
    messages = 0
    calls = 0
    isWarned = false
  }

  func tally(of meter: Meter) -> Tally {
    Tally(
      used: meter == .message ? messages : calls, isWarned: isWarned, startsAt: startsAt,
      endsAt: endsAt)
  }
}

extension MonthAnchor {
  init(_ anchor: QuotaAnchor, day: Int, zone: Zone) {
    self = anchor == .utc ? .utc : MonthAnchor(day: day, zone: zone)
  }

  /// The end of the period that starts at `start`. Without the minimum, a member who changed zone
  /// or anchor could meet a new boundary within hours and earn a second reset.
  func periodEnd(from start: Instant, atLeast shortest: Span) -> Instant {
    boundary(after: start + shortest - .milliseconds(1))
  }

  /// The period that follows one which ended at `end`. After an outage there is one reset, into the
  /// period that is running `now`.
  func period(after end: Instant, _ shortest: Span, at now: Instant) -> Range<Instant> {
    let next: Instant = periodEnd(from: end, atLeast: shortest)
    return next > now ? end..<next : boundary(atOrBefore: now)..<boundary(after: now)
  }
}

struct QuotaSettings: SectionSettings {
  let anchor: QuotaAnchor
  let shortestPeriod: Span
  let shortestDay: Span
  let warningPercent: Int

  static let section: String = "Quotas"

  init(_ section: SettingsSection) throws {
    anchor = try section.value("Anchor", default: .utc)
    shortestPeriod = try section.value(
      "ShortestPeriod", default: .days(20), in: .days(1)...(.days(27)))
    shortestDay = try section.value(
      "ShortestDay", default: .hours(20), in: .hours(1)...(.hours(22)))
    warningPercent = try section.value("WarningPercent", default: 80, in: 1...100)
  }
}

extension FitnessSettings {
  var quotas: QuotaSettings { self[QuotaSettings.self] }
}
