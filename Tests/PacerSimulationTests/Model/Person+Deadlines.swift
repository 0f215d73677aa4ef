import PacerEngine
import PacerFitness
import PacerMembers
import PacerTime

/// What time does to a member.
extension Person {
  /// In the order in which those of one instant settle. From `slots` on, any order will do.
  enum Deadline: Hashable, Comparable {
    case lapse, renewal, lapseWarning
    case grant(Int)
    case bookingExpiry(Int)
    case bookingReminder(Int)
    case callEnd(Int)
    case callCompletion(Int)
    case photoReset(Instant)
    case reset, nutritionWarning, nutritionLock, refresh, firstPlan, slots, unlock
    case silence(coach: Int64)
    case prompt(Int)
    case reminder(Habit)
    case streak(Habit)
    case summary
    case sessionEnd(Int)
    case sessionForgotten(Int)

    /// Only their own job settles these, whatever else is due.
    var standsApart: Bool { self >= .sessionEnd(.min) }

    /// Whether it can settle without an event.
    var mayBeSilent: Bool { self >= .slots || self == .lapseWarning }

    /// Those that come every day, or nearly.
    var isRoutine: Bool {
      switch self {
      case .slots, .reminder, .streak, .sessionForgotten: true
      default: false
      }
    }
  }

  /// All that are due, in order.
  func overdue(at now: Instant) -> [(deadline: Deadline, at: Instant)] {
    due.lazy.filter { $0.value <= now }.sorted { ($0.value, $0.key) < ($1.value, $1.key) }
      .map { ($0.key, $0.value) }
  }

  /// Those that may be the next to settle.
  func ready(at now: Instant) -> [(deadline: Deadline, at: Instant)] {
    let all: [(deadline: Deadline, at: Instant)] = overdue(at: now)
    guard let first = all.first(where: { !$0.deadline.standsApart }) else { return all }
    return all.filter {
      $0 == first || $0.deadline.standsApart || first.deadline >= .slots && $0.at == first.at
    }
  }

  /// What a request does first. A report that waited goes only as far as its own time.
  mutating func catchUp(to time: Instant, now: Instant) {
    while let next = overdue(at: time).first(where: { !$0.deadline.standsApart }) {
      settle(next.deadline, now: now)
    }
  }

  mutating func settle(_ deadline: Deadline, now: Instant) {
    guard let time = due.removeValue(forKey: deadline) else { return }
    switch deadline {
    case .lapse: move(to: 0, at: time)
    case .renewal: renew(at: time)
    case .lapseWarning: warnOfLapse(at: time)
    case .photoReset: resetPhotos(at: time)
    case .grant(let id): endGrant(id, at: time)
    case .bookingExpiry(let id): move(booking: id, to: .expired, at: time)
    case .bookingReminder(let id): remind(ofBooking: id, at: time)
    case .callEnd(let id): askToClose(booking: id, at: time)
    case .callCompletion(let id): completeByItself(booking: id, at: time)
    case .reset: resetQuota(at: time, now: now)
    case .nutritionWarning: warnOfLock(at: time)
    case .nutritionLock: emit("nutrition.expired", at: time)
    case .refresh: refreshPlan(at: time, now: now)
    case .firstPlan: makeFirstPlan(at: time)
    case .slots: extendSlots(at: time, now: now)
    case .unlock: emit("account.unlocked", at: time)
    case .silence(let coach): noteSilence(with: coach, at: time)
    case .prompt: emit("rating.lapsed", at: time)
    case .reminder(let habit): remind(of: habit, at: time, now: now)
    case .streak(let habit): judgeDay(for: habit, at: time)
    case .summary: summarise(at: time, now: now)
    case .sessionEnd(let id): endSession(id, at: time)
    case .sessionForgotten: break
    }
  }
}
