import PacerStore
import PacerSystem
import PacerTime

/// One of a row's deadlines. Its number stays the same when the row's zone changes, so that it is
/// moved, and not repeated or skipped.
struct Turn {
  let number: Int64
  let dueAt: Instant
}

/// All the deadlines that one value of one row has.
enum Turns {
  case once(Instant)
  /// Numbered from 0, which is the anchor.
  case repeating(Recurrence, from: Recurrence.Anchor)
  /// Numbered by the wall clock if the schedule names times of day, and otherwise by the instant.
  case scheduled(Schedule, in: Zone)

  init(_ timing: Timing, from time: StoredTime, in zone: Zone) {
    switch timing {
    case .scheduled(let schedule): self = .scheduled(schedule, in: zone)
    case .anchored(let due, nil, nil): self = .once(time.instant(in: zone) + due.offset)
    case .anchored(let due, let at, let every):
      let anchor = Recurrence.Anchor(time, plus: due.offset, at: at, in: zone)
      self = every.map { .repeating($0, from: anchor) } ?? .once(anchor.instant)
    }
  }

  /// The first of all. A schedule has none.
  var anchor: Turn? { if case .scheduled = self { nil } else { self[0] } }

  subscript(number: Int64) -> Turn? {
    let time: Instant? =
      switch self {
      case .once(let time): number == 0 ? time : nil
      case .repeating(let step, let anchor): step.time(number: Int(number), from: anchor)
      case .scheduled(let schedule, let zone) where schedule.isFixedTime:
        zone.instant(of: CivilTime(seconds: Int(Instant(milliseconds: number).unixSeconds)))
      case .scheduled: first(notBefore: Instant(milliseconds: number))?.dueAt
      }
    return time.map { Turn(number: number, dueAt: $0) }
  }

  func first(notBefore start: Instant) -> Turn? {
    switch self {
    case .once(let time): time >= start ? self[0] : nil
    case .repeating(let step, let anchor):
      self[Int64(step.firstNumber(notBefore: start, from: anchor))]
    case .scheduled(let schedule, let zone):
      schedule.next(after: start - .milliseconds(1), in: zone).map { time in
        let wall: Instant = schedule.isFixedTime ? time + zone.offset(at: time) : time
        return Turn(number: wall.milliseconds, dueAt: time)
      }
    }
  }

  func following(_ turn: Turn) -> Turn? {
    self[turn.number].flatMap { first(notBefore: $0.dueAt + .milliseconds(1)) }
  }

  /// The one to settle now, when `first` is due: of those that have passed, `Missed=` keeps only
  /// the latest, or the latest `Backlog=`.
  func toSettle(from first: Turn, at now: Instant, under policy: RunPolicy) -> Turn {
    guard let second = following(first), second.dueAt <= now else { return first }
    let count: Int = policy.missed == .all ? policy.backlog : 1
    let kept: [Turn] = lookBack(from: now, to: second.dueAt, for: count) { start in
      self.first(notBefore: start).map {
        sequence(first: $0, next: following).prefix { $0.dueAt <= now }
      } ?? []
    }
    return kept.count == count ? kept[0] : first
  }
}
