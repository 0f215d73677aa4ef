import PacerTime

/// An event that the rules call for.
struct Effect: Hashable, CustomStringConvertible {
  let type: String
  let due: Instant
  /// For a reset, the usage that it archives.
  var detail: String = ""

  var description: String { "\(type)\(detail) due \(due)" }

  /// The types that the model speaks for.
  static let types: [String] = [
    "quota.reset", "quota.warning", "account.locked", "account.unlocked", "account.deleted",
    "subscription.upgraded", "subscription.downgraded", "subscription.renewed",
    "subscription.downgrade_scheduled", "subscription.resumed", "nutrition.generated",
    "nutrition.expiring", "nutrition.expired", "nutrition.unlocked", "plan.created",
    "plan.refreshed", "plan.paused", "plan.resumed", "account.purged",
  ]
}

/// One member as docs/jobs.md describes them, with no store, no jobs and none of the product's
/// rules. This file has what time does to them.
struct Person {
  /// In the order in which those of one instant settle.
  enum Deadline: Int, CaseIterable {
    case lapse, renewal, reset, nutritionWarning, nutritionLock, refresh, firstPlan, unlock
  }

  static let tiers: [String] = ["freemium", "premium", "smart_premium"]

  let name: String
  var zone: Zone
  /// Nil for the 1st in UTC.
  let anchorDay: Int?
  var lastActive: Instant
  var due: [Deadline: Instant] = [:]
  var tier: Int = 0
  var nextTier: Int?
  var subscribed: (since: Instant, renewals: Int) = (.earliest, 0)
  var messages: Int = 0
  var calls: Int = 0
  var isWarned: Bool = false
  var receipts: Set<String> = []
  var failures: [Instant] = []
  var hasNutrition: Bool = false
  var windowEnd: Instant?
  var refreshDay: Int?
  var plans: Int = 0
  var purgeAt: Instant?
  /// What the store must show since it was last compared.
  var effects: [Effect] = []
  var notices: [String] = []

  init(name: String, zone: Zone, anchorDay: Int?, hasIntake: Bool, at now: Instant) {
    self.name = name
    self.zone = zone
    self.anchorDay = anchorDay
    lastActive = now
    due[.reset] = boundary(after: now)
    due[.firstPlan] = hasIntake ? now : nil
  }

  var isDeleted: Bool { purgeAt != nil }

  var next: (deadline: Deadline, at: Instant)? {
    due.min { ($0.value, $0.key.rawValue) < ($1.value, $1.key.rawValue) }.map { ($0.key, $0.value) }
  }

  mutating func catchUp(to now: Instant) { while settleNext(at: now) {} }

  /// Returns false if nothing is due.
  mutating func settleNext(at now: Instant) -> Bool {
    guard let (deadline, time) = next, time <= now else { return false }
    due[deadline] = nil
    switch deadline {
    case .lapse: move(to: 0, at: time)
    case .renewal: renew(at: time)
    case .reset:
      effects.append(Effect(type: "quota.reset", due: time, detail: " \(messages)/\(calls)"))
      (messages, calls, isWarned) = (0, 0, false)
      due[.reset] = boundary(after: max(now, time + .days(20) - .milliseconds(1)))
    case .nutritionWarning: emit("nutrition.expiring", at: time, telling: "nutrition-expiring")
    case .nutritionLock: emit("nutrition.expired", at: time)
    case .firstPlan:
      plans = 1
      emit("plan.created", at: time)
      scheduleRefresh(from: Almanac.day(of: time, in: zone) + 14, after: time)
    case .refresh where time >= lastActive + .days(60): emit("plan.paused", at: time)
    case .refresh:
      plans += 1
      emit("plan.refreshed", at: time, telling: "plan-refreshed")
      if let refreshDay { scheduleRefresh(from: refreshDay + 14, after: now) }
    case .unlock: emit("account.unlocked", at: time)
    }
    return true
  }

  mutating func emit(_ type: String, at time: Instant, telling notice: String? = nil) {
    effects.append(Effect(type: type, due: time))
    if let notice, !isDeleted { notices.append(notice) }
  }

  mutating func move(to new: Int, at time: Instant) {
    guard new != tier else { return }
    let type: String = new > tier ? "subscription.upgraded" : "subscription.downgraded"
    emit(type, at: time, telling: "subscription-changed")
    if tier == 0 {
      subscribed = (time, 0)
      due[.renewal] = Almanac.adding(months: 1, to: time)
    }
    if new == 0 { (due[.renewal], due[.lapse]) = (nil, nil) }
    (tier, nextTier) = (new, nil)
    if due[.firstPlan] != nil { due[.firstPlan] = time }
    if let windowEnd, windowEnd <= time { emit("nutrition.unlocked", at: time) }
    if hasNutrition { startWindow(at: time) }
  }

  mutating func startWindow(at time: Instant) {
    windowEnd = tier == 0 ? time + .days(7) : nil
    due[.nutritionLock] = windowEnd
    due[.nutritionWarning] = windowEnd.map { $0 - .days(1) }
  }

  mutating func scheduleRefresh(from first: Int, after time: Instant) {
    var day: Int = first
    while Almanac.start(ofDay: day, in: zone) <= time { day += 14 }
    refreshDay = day
    due[.refresh] = Almanac.start(ofDay: day, in: zone)
  }

  private mutating func renew(at time: Instant) {
    move(to: isDeleted ? 0 : nextTier ?? tier, at: time)
    guard tier > 0 else { return }
    subscribed.renewals += 1
    due[.renewal] = Almanac.adding(months: subscribed.renewals + 1, to: subscribed.since)
    emit("subscription.renewed", at: time)
  }

  private func boundary(after time: Instant) -> Instant {
    Almanac.next(monthDay: anchorDay ?? 1, in: anchorDay == nil ? .utc : zone, after: time)
  }
}
