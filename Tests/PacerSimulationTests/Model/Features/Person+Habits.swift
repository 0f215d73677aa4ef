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
    /// Each in the zone that the member had when its report came.
    var days: Set<Int> = []
    /// The next day to be judged, or the one that was missed.
    var watched: Int = .min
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
    let day: Int = Almanac.day(of: entry.time, in: zone)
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
    guard isRest(streak.watched, from: habit) else {
      return emit("streak.broken", habit, length(of: habit, onDay: streak.days.max()), at: time)
    }
    streaks[habit]?.watched += 1
    // After a move across the date line, the next day may be over too.
    due[.streak(habit)] = max(
      Almanac.start(ofDay: streak.watched + 2, in: zone), time + .milliseconds(1))
  }

  private mutating func addToStreak(of habit: Habit, day: Int, asOf: Instant) {
    var streak: Streak = streaks[habit] ?? Streak()
    let before: Int = runningLength(of: habit)
    guard day >= (streak.days.max() ?? day) - 60, streak.days.insert(day).inserted else { return }
    if day >= streak.watched {
      let today: Int = Almanac.day(of: asOf, in: zone)
      streak.watched = day + 1
      while streak.watched < today, isRest(streak.watched, from: habit) { streak.watched += 1 }
      due[.streak(habit)] =
        streak.watched < today ? nil : Almanac.start(ofDay: streak.watched + 1, in: zone)
    }
    streaks[habit] = streak
    let after: Int = runningLength(of: habit)
    if after > before + 1 { emit("streak.repaired", habit, after, at: asOf) }
  }

  private func runningLength(of habit: Habit) -> Int {
    due[.streak(habit)] == nil ? 0 : length(of: habit, onDay: streaks[habit]?.days.max())
  }

  /// The logged days up to `last` with nothing but rest days between them.
  private func length(of habit: Habit, onDay last: Int?) -> Int {
    guard let last, let days = streaks[habit]?.days else { return 0 }
    return stride(from: last, to: 0, by: -1).prefix { days.contains($0) || isRest($0, from: habit) }
      .count(where: days.contains)
  }

  private func isRest(_ day: Int, from habit: Habit) -> Bool {
    habit == .workout && hasWorkout(onDay: day) == false
  }

  private mutating func award(_ badge: String, at time: Instant) {
    if badges.insert(badge).inserted { emit("badge.awarded", badge, at: time) }
  }
}
