import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package enum BillingCycle: String, Choice, Storable {
  case monthly, yearly

  package static let noun: String = "billing cycle"

  var months: Int { self == .monthly ? 1 : 12 }
}

/// A renewal on the billing calendar. It keeps its zone when the member travels, and its day of
/// the month through shorter months.
struct RenewalDate: Sendable {
  let local: CivilTime
  let zone: Zone
  let day: Int

  var instant: Instant { zone.instant(of: local) }

  func adding(months: Int) -> RenewalDate {
    let date: CivilDate = local.date.adding(months: months, onDay: day)
    return RenewalDate(local: CivilTime(date: date, time: local.time), zone: zone, day: day)
  }

  /// A month's last day stands for a later one that it lacks, if the member joined on that.
  func keepingDay(of joined: LocalMoment?) -> RenewalDate {
    guard let joined, local.date.adding(days: 1).day == 1 else { return self }
    let joinedOn: Int = zone.date(at: joined.instant(in: zone)).day
    return RenewalDate(local: local, zone: zone, day: max(day, joinedOn))
  }

  /// This one if it is later than `time`, or else the first of its rhythm that is.
  func first(after time: Instant, every cycle: BillingCycle) -> RenewalDate {
    let years: Int = max(0, zone.date(at: time).year - local.date.year - 1)
    var date: RenewalDate = adding(months: years * 12)
    for _ in 0...36 where date.instant <= time { date = date.adding(months: cycle.months) }
    return date
  }
}

extension RenewalDate {
  /// An exact time recurs in UTC, as billing systems count; a bare date in the member's zone.
  init(_ moment: LocalMoment, in zone: Zone) {
    switch moment {
    case .exact(let instant): self.init(.local(Zone.utc.civilTime(at: instant)), in: .utc)
    case .local(let time): self.init(local: time, zone: zone, day: time.date.day)
    }
  }
}

/// A paid tier's running period, and what ends it.
struct Subscription: Sendable {
  var cycle: BillingCycle
  var startsAt: Instant
  var renewal: RenewalDate
  /// The lower tier that starts at the renewal.
  var nextTier: Tier?
  /// The waiting downgrade that billing or staff set. The member may choose a lower tier still, but
  /// not a higher one than this.
  var billedTier: Tier?
  var paidThrough: Instant?
  var lapsesAt: Instant?

  /// From 1 at the period's start to 0 at its end, to four decimal places.
  func unusedShare(at time: Instant) -> Double {
    let end: Instant = renewal.instant
    guard end > startsAt else { return 0 }
    let share: Double = (end - time).inSeconds / (end - startsAt).inSeconds
    return (min(1, max(0, share)) * 10_000).rounded() / 10_000
  }
}

extension Subscription {
  init(row: Row) throws {
    let local = CivilTime(date: try row["renews_on"], time: try row["renews_time"])
    self.init(
      cycle: try row["cycle"], startsAt: try row["starts_at"],
      renewal: RenewalDate(local: local, zone: try row["renews_zone"], day: try row["renews_day"]),
      nextTier: try row["next_tier"], billedTier: try row["billed_tier"],
      paidThrough: try row["paid_through"],
      lapsesAt: try row["lapses_at"])
  }
}

struct SubscriptionTerms: Record, Equatable {
  let tier: Tier
  let cycle: BillingCycle?
  let startedAt: Instant?
  let renewsAt: Instant?
  let nextTier: Tier?
  let paidThrough: Instant?
  let lapsesAt: Instant?
}

package struct SubscriptionReport: Record {
  @Inline var terms: SubscriptionTerms
  var unusedShare: Double?
  /// The terms of this report that were passed over, because a newer one had given them.
  @Omitted var outdated: [BillingOrder.Term]? = nil
}

struct SubscriptionSettings: SectionSettings {
  let grace: Span
  /// Zero for no warning.
  let warnBeforeLapse: Span
  let warnBeforeRenewal: Span

  static let section: String = "Subscriptions"

  init(_ section: SettingsSection) throws {
    grace = try section.value("Grace", default: .days(3), in: .zero...(.days(90)))
    warnBeforeLapse = try section.value(
      "WarnBeforeLapse", default: .days(2), in: .zero...(.days(90)))
    warnBeforeRenewal = try section.value(
      "WarnBeforeRenewal", default: .days(7), in: .zero...(.days(90)))
  }
}

extension FitnessSettings {
  var subscriptions: SubscriptionSettings { self[SubscriptionSettings.self] }
}
