import PacerMembers
import PacerTime

extension Person {
  /// The admin added `family`.
  static let tiers: [String] = ["freemium", "premium", "family", "smart_premium"]

  /// The tier that they are due to have.
  func tier(at time: Instant) -> Int { due[.renewal] ?? .latest <= time ? nextTier ?? tier : tier }

  mutating func change(to wanted: Int, at now: Instant) {
    if wanted > tier {
      move(to: wanted, at: now)
    } else if wanted < tier, wanted != nextTier {
      reviseLapse(at: now) { $0.nextTier = wanted }
      emit("subscription.downgrade_scheduled", at: now)
      tell(Notice(kind: "subscription-ending") { $0.nextTier == wanted })
    } else if wanted == tier, nextTier != nil {
      reviseLapse(at: now) { $0.nextTier = nil }
      emit("subscription.resumed", at: now)
      tell(Notice(kind: "subscription-changed") { $0.tier == wanted })
    }
    catchUp(to: now, now: now)
  }

  mutating func pay(through end: Instant, at now: Instant) throws {
    guard tier > 0 else { throw Refused("not_subscribed") }
    reviseLapse(at: now) { $0.due[.lapse] = max(now, end + .days(3)) }
    catchUp(to: now, now: now)
  }

  mutating func refund(at now: Instant) throws {
    guard tier > 0 else { throw Refused("not_subscribed") }
    move(to: 0, at: now)
    catchUp(to: now, now: now)
  }

  mutating func move(to new: Int, at time: Instant) {
    guard new != tier else { return }
    emit(new > tier ? "subscription.upgraded" : "subscription.downgraded", at: time)
    tell(Notice(kind: "subscription-changed") { $0.tier == new })
    if tier == 0 {
      subscribed = (time, 0)
      due[.renewal] = Almanac.adding(months: 1, to: time)
    }
    if new == 0 { (due[.renewal], due[.lapse], due[.lapseWarning]) = (nil, nil, nil) }
    let isDowngrade: Bool = new < tier
    reviseLapse(at: time) { ($0.tier, $0.nextTier) = (new, nil) }
    if due[.firstPlan] != nil { due[.firstPlan] = time }
    adjustNutrition(at: time) { $0.nutrition?.windowEnd = new == 0 ? time + .days(7) : nil }
    if isDowngrade { trimCalls(from: time) }
  }

  mutating func renew(at time: Instant) {
    move(to: isDeleted ? 0 : nextTier ?? tier, at: time)
    guard tier > 0 else { return }
    subscribed.renewals += 1
    due[.renewal] = Almanac.adding(months: subscribed.renewals + 1, to: subscribed.since)
    emit("subscription.renewed", at: time)
  }

  mutating func warnOfLapse(at time: Instant) {
    guard !isDeleted, let end = feared else { return }
    emit("subscription.lapsing", at: time)
    tell(Notice(kind: "subscription-lapsing", expiresAt: end) { $0.feared == end })
  }

  /// The lapse, unless a cancellation comes first.
  private var feared: Instant? {
    due[.lapse].flatMap { nextTier == 0 && $0 >= due[.renewal] ?? .latest ? nil : $0 }
  }

  private mutating func reviseLapse(at time: Instant, _ change: (inout Person) -> Void) {
    let before: Instant? = feared
    change(&self)
    guard feared != before else { return }
    due[.lapseWarning] = feared.flatMap { $0 > time ? max(time, $0 - .days(2)) : nil }
  }
}
