import PacerMembers
import PacerTime

extension Person {
  struct Plan {
    let firstDay: Int
    var start: Instant
    var refreshDay: Int
    var number: Int = 1
    var level: Int = 0
  }

  /// Those of the starter template that everyone here gets, counted from 0.
  private static let workoutDays: [Int] = [0, 2, 4]

  /// Whether the plan asks for a workout. Nil before the first plan.
  func hasWorkout(onDay day: Int) -> Bool? {
    guard let plan, day >= plan.firstDay else { return nil }
    return Self.workoutDays.contains((day - plan.firstDay) % 7)
  }

  mutating func makeFirstPlan(at time: Instant) {
    let day: Int = Almanac.day(of: time, in: zone)
    plan = Plan(firstDay: day, start: time, refreshDay: day)
    scheduleRefresh(from: day + 14, after: time)
    emit("plan.created", at: time)
  }

  mutating func refreshPlan(at time: Instant, now: Instant) {
    guard let last = plan, time < lastActive + .days(60) else {
      return emit("plan.paused", at: time)
    }
    let logged: Int = entries(of: .workout, from: last.start, before: time).count
    let level: Int = min(6, last.level + (logged >= Self.workoutDays.count ? 1 : 0))
    let firstDay: Int = scheduleRefresh(from: last.refreshDay + 14, after: now) - 14
    plan?.start = firstDay == last.refreshDay ? time : Almanac.start(ofDay: firstDay, in: zone)
    plan?.number += 1
    plan?.level = level
    emit("plan.refreshed", logged, level, at: time)
    tell(Notice(kind: "plan-refreshed") { $0.plan?.number == last.number + 1 })
  }

  mutating func showLife(at time: Instant) {
    guard time > lastActive else { return }
    lastActive = time
    // A late report may be too old to count as a return.
    guard let plan, due[.refresh] == nil,
      Almanac.start(ofDay: plan.refreshDay, in: zone) < time + .days(60)
    else { return }
    scheduleRefresh(from: plan.refreshDay, after: time)
    emit("plan.resumed", at: time)
  }

  @discardableResult
  private mutating func scheduleRefresh(from first: Int, after time: Instant) -> Int {
    var day: Int = first
    while Almanac.start(ofDay: day, in: zone) <= time { day += 14 }
    plan?.refreshDay = day
    due[.refresh] = Almanac.start(ofDay: day, in: zone)
    return day
  }
}
