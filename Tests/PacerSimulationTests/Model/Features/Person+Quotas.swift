import PacerMembers
import PacerTime

extension Person {
  struct Quota {
    /// Nil for the 1st in UTC.
    let anchorDay: Int?
    var start: Instant = .earliest
    var messages: Int = 0
    var calls: Int = 0
    var isWarned: Bool = false
    var receipts: Set<String> = []
  }

  /// Nil is unlimited.
  func limit(calls: Bool, onTier tier: Int, at time: Instant) -> Int? {
    let own: [Int?] = calls ? [1, 2, 3, 4] : [20, 200, 30, nil]
    return own[tier].map { $0 + extra(calls ? "calls" : "messages", at: time) }
  }

  mutating func use(call: Bool, key: String?, at now: Instant) -> Bool {
    if let key, quota.receipts.contains(key) { return true }
    let used: Int = call ? quota.calls : quota.messages
    guard used < limit(calls: call, onTier: tier, at: now) ?? .max else { return false }
    if let key { quota.receipts.insert(key) }
    showLife(at: now)
    count(1, calls: call, asOf: now)
    return true
  }

  /// No limit refuses what has already happened.
  mutating func record(
    _ amount: Int, calls: Bool, key: String, at time: Instant, asOf: Instant
  ) {
    guard quota.receipts.insert(key).inserted else { return }
    showLife(at: time)
    if time >= quota.start { count(amount, calls: calls, asOf: asOf) }
  }

  private mutating func count(_ amount: Int, calls: Bool, asOf: Instant) {
    if calls { quota.calls += amount } else { quota.messages += amount }
    let used: Int = calls ? quota.calls : quota.messages
    // Using the last call brings no warning.
    guard !quota.isWarned, let limit = limit(calls: calls, onTier: tier, at: asOf),
      used * 5 >= limit * 4, !calls || used < limit
    else { return }
    quota.isWarned = true
    let kind: String = calls ? "call" : "message"
    emit("quota.warning", kind, used, limit, at: asOf)
    tell(
      Notice(kind: kind + "-quota-warning", expiresAt: due[.reset]) {
        $0.limit(calls: calls, onTier: $0.tier, at: .earliest) == limit
      })
  }

  /// It is recorded once a period, and so in a commit of its own.
  mutating func note(_ refusal: Refused, at now: Instant) {
    guard let (meter, end) = refusal.quota, refusals["\(meter) \(end)"] ?? now <= now else {
      return
    }
    catchUp(to: now, now: now)
    refusals = refusals.filter { $0.value > now }
    refusals["\(meter) \(end)"] = end
    emit("quota.refused", meter, at: now)
  }

  mutating func resetQuota(at time: Instant, now: Instant) {
    emit("quota.reset", quota.messages, quota.calls, at: time)
    (quota.messages, quota.calls, quota.isWarned) = (0, 0, false)
    let end: Instant = endOfPeriod(from: time)
    if end > now { (quota.start, due[.reset]) = (time, end) } else { startPeriod(around: now) }
    countCallsAhead()
  }

  mutating func startPeriod(around time: Instant) {
    quota.start = Almanac.last(monthDay: quota.anchorDay ?? 1, in: quotaZone, by: time)
    due[.reset] = Almanac.next(monthDay: quota.anchorDay ?? 1, in: quotaZone, after: time)
  }

  func endOfPeriod(from start: Instant) -> Instant {
    Almanac.next(
      monthDay: quota.anchorDay ?? 1, in: quotaZone, after: start + .days(20) - .milliseconds(1))
  }

  private var quotaZone: Zone { quota.anchorDay == nil ? .utc : zone }
}
