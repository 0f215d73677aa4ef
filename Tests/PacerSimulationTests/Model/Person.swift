import PacerEngine
import PacerFitness
import PacerMembers
import PacerTime

/// One member as docs/built-in-jobs.md describes them, with no store, no jobs and none of the
/// product's rules. Each feature's behaviour is in `Features`.
struct Person {
  let name: String
  let isCoach: Bool
  var zone: Zone
  var contact: Contact
  var lastActive: Instant
  var due: [Deadline: Instant] = [:]
  var tier: Int = 0
  var nextTier: Int?
  var subscribed: (since: Instant, renewals: Int) = (.earliest, 0)
  var quota: Quota
  var photoDays: [PhotoDay] = []
  /// Each meter and period in which a refusal was recorded, with the period's end.
  var refusals: [String: Instant] = [:]
  var grants: [Int: Grant] = [:]
  var failures: [Instant] = []
  var nutrition: Nutrition?
  var plan: Plan?
  var ratings = Ratings()
  var log: [Entry] = []
  var streaks: [Habit: Streak] = [:]
  var journeys: [Journey] = []
  var badges: Set<String> = []
  var reminders: [Habit: Reminder] = [:]
  var summaryDay: Int = 0
  var bookings: [Int: Booking] = [:]
  var diary: Diary?
  var purgeAt: Instant?
  /// Bookings that a downgrade has cancelled, and whose slots are yet to be released.
  var trimmed: [Int] = []
  /// What the store must show since it was last compared.
  var effects: [Effect] = []
  var notices: [Notice] = []

  init(
    name: String, isCoach: Bool, zone: Zone, contact: Contact, anchorDay: Int?, hasIntake: Bool,
    at now: Instant
  ) {
    self.name = name
    self.isCoach = isCoach
    self.zone = zone
    self.contact = contact
    lastActive = now
    quota = Quota(anchorDay: anchorDay)
    startPeriod(around: now)
    due[.firstPlan] = hasIntake ? now : nil
  }

  var isDeleted: Bool { purgeAt != nil }

  mutating func emit(_ type: String, _ details: any CustomStringConvertible..., at time: Instant) {
    effects.append(Effect(type: type, due: time, details: details.map(\.description)))
  }

  /// Local deadlines keep their date and time of day, and none moves into the past.
  mutating func travel(to new: Zone, at now: Instant) {
    guard new != zone else { return }
    journeys.append(Journey(at: max(now, journeys.last?.at ?? now), from: zone, to: new))
    zone = new
    reopenDays(at: now)
    for deadline in due.keys {
      if let time = localTime(of: deadline) { due[deadline] = max(now, time) }
    }
    layOutSlots(at: now)
  }

  private func localTime(of deadline: Deadline) -> Instant? {
    switch deadline {
    case .refresh: plan.map { Almanac.start(ofDay: $0.refreshDay, in: zone) }
    case .reminder(let habit): reminders[habit]?.time(in: zone)
    case .streak(let habit): streaks[habit].map { Almanac.start(ofDay: $0.watched + 1, in: zone) }
    case .summary: summaryTime(onDay: summaryDay)
    default: nil
    }
  }
}
