import PacerFitness
import PacerMembers
import PacerTime

/// The log of workouts and meals, and the streaks and badges that follow from it.
extension Person {
  enum Habit: Comparable, CaseIterable, CustomStringConvertible {
    case workout, meal

    var description: String { self == .workout ? "workout" : "meal" }
  }

  struct Entry {
    let habit: Habit
    let id: String
    let time: Instant
    var calories: Int = 0
  }

  struct Streak {
    /// Each in the zone that the member had at its time.
    var days: Set<Int> = []
    /// The next day to be judged, or the one that was missed.
    var watched: Int = .min
  }

  struct Journey {
    let at: Instant
    let from: Zone
    let to: Zone

    /// Less than 0 if it made that day longer.
    func millisecondsLost(ofDay day: Int) -> Int64 {
      func left(in zone: Zone) -> Int64 {
        let shown: Int64 = (at + zone.offset(at: at)).milliseconds
        return min(86_400_000, max(0, Int64(day + 1) * 86_400_000 - shown))
      }
      return left(in: from) - left(in: to)
    }
  }

  func entries(of habit: Habit, from start: Instant, before end: Instant) -> [Entry] {
    log.filter { $0.habit == habit && $0.time >= start && $0.time < end }
  }

  func entries(of habit: Habit, onDays days: ClosedRange<Int>) -> [Entry] {
    entries(
      of: habit, from: Almanac.start(ofDay: days.lowerBound, in: zone),
      before: Almanac.start(ofDay: days.upperBound + 1, in: zone))
  }

  mutating func log(_ entry: Entry, asOf: Instant) {
    let habit: Habit = entry.habit
    guard !log.contains(where: { $0.habit == habit && $0.id == entry.id }) else { return }
    log.append(entry)
    showLife(at: entry.time)
    guard !isDeleted else { return }
    let day: Int = localDay(at: entry.time)
    addToStreak(of: habit, day: day, asOf: asOf)
    if habit == .workout { award("first_workout", at: asOf) }
    if streaks[habit]?.days.contains(where: { length(of: habit, onDay: $0) >= 7 }) == true {
      award("7_day_streak", at: asOf)
    }
    if log.count(where: { $0.habit == .meal }) >= 10 { award("10_meals", at: asOf) }
    if due[.summary] == nil { scheduleSummary(from: summaryDay, after: asOf) }
  }

  mutating func judgeDay(for habit: Habit, at time: Instant) {
    guard !isDeleted, let streak = streaks[habit] else { return }
    guard isExcused(streak.watched, after: streak.days.max() ?? .max, from: habit) else {
      return emit("streak.broken", habit, length(of: habit, onDay: streak.days.max()), at: time)
    }
    streaks[habit]?.watched += 1
    // After a move across the date line, the next day may be over too.
    due[.streak(habit)] = max(end(ofDay: streak.watched + 1, from: time), time + .milliseconds(1))
  }

  /// After a move west, an excused day may be today again.
  mutating func reopenDays(at now: Instant) {
    for (habit, streak) in streaks where due[.streak(habit)] != nil {
      let first: Int = max(Almanac.day(of: now, in: zone), (streak.days.max() ?? 0) + 1)
      streaks[habit]?.watched = min(streak.watched, first)
    }
  }

  private func localDay(at time: Instant) -> Int {
    Almanac.day(of: time, in: journeys.first { $0.at > time }?.from ?? zone)
  }

  /// In whichever zone the member is first past that day, from `time` on.
  private func end(ofDay day: Int, from time: Instant) -> Instant {
    let later: [Journey] = journeys.filter { $0.at > time }
    let arrivals: [Instant] = [.earliest] + later.map(\.at)
    let ends: [Instant] = zip(later.map(\.from) + [zone], arrivals).map {
      max($1, Almanac.start(ofDay: day + 1, in: $0))
    }
    return zip(ends, later.map(\.at) + [.latest]).first { $0 <= $1 }?.0 ?? .latest
  }

  private mutating func addToStreak(of habit: Habit, day: Int, asOf: Instant) {
    var streak: Streak = streaks[habit] ?? Streak()
    let before: Int = runningLength(of: habit)
    let newest: Int = streak.days.max() ?? day
    guard day >= newest - 60, streak.days.insert(day).inserted else { return }
    let isMended: Bool =
      due[.streak(habit)] == nil && day > newest
      && isTravelDay(streak.watched, after: day, for: habit)
    if day >= streak.watched || isMended {
      let today: Int = localDay(at: asOf)
      streak.watched = day + 1
      while streak.watched < today, isExcused(streak.watched, after: day, from: habit) {
        streak.watched += 1
      }
      due[.streak(habit)] =
        streak.watched < today ? nil : end(ofDay: streak.watched, from: asOf)
    }
    streaks[habit] = streak
    let after: Int = runningLength(of: habit)
    if after > before + 1 { emit("streak.repaired", habit, after, at: asOf) }
  }

  private func runningLength(of habit: Habit) -> Int {
    due[.streak(habit)] == nil ? 0 : length(of: habit, onDay: streaks[habit]?.days.max())
  }

  /// The logged days up to `last` with nothing but excused days between them.
  private func length(of habit: Habit, onDay last: Int?) -> Int {
    guard let last, let days = streaks[habit]?.days else { return 0 }
    let logged: [Int] = days.filter { $0 <= last }.sorted(by: >)
    return 1
      + zip(logged, logged.dropFirst()).prefix { later, earlier in
        (earlier + 1..<later).allSatisfy { isExcused($0, after: earlier, from: habit) }
      }.count
  }

  private func isExcused(_ day: Int, after logged: Int, from habit: Habit) -> Bool {
    isRest(day, from: habit) || isTravelDay(day, after: logged, for: habit)
  }

  private func isTravelDay(_ day: Int, after logged: Int, for habit: Habit) -> Bool {
    isShort(day)
      && stride(from: day - 1, to: logged, by: -1).count { isShort($0) && !isRest($0, from: habit) }
        < 3
  }

  private func isShort(_ day: Int) -> Bool {
    journeys.reduce(0) { $0 + $1.millisecondsLost(ofDay: day) } > 0
  }

  private func isRest(_ day: Int, from habit: Habit) -> Bool {
    habit == .workout && hasWorkout(onDay: day) == false
  }

  private mutating func award(_ badge: String, at time: Instant) {
    guard badges.insert(badge).inserted else { return }
    emit("badge.awarded", badge, at: time)
    tell(Notice(kind: "badge-awarded"))
  }
}
