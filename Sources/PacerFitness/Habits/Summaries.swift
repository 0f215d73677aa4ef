import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct WeekSummary: Record {
  let from: CivilDate
  let to: CivilDate
  let workouts: Int
  let workoutsPlanned: Int
  let adherencePercent: Int?
  let meals: Int
  let mealDays: Int
  let calories: Int
  let proteinG: Int
  let carbsG: Int
  let fatG: Int
}

/// A member's week in figures, and when they next get it.
package struct Summaries: Operations {
  package let scope: Scope

  private static let days: Int = PlanTemplate.daysInWeek

  /// The seven local days that end with `last`, or with today.
  package func week(of member: SettledMember, through last: CivilDate?) throws -> WeekSummary {
    try figures(of: member, through: last)
  }

  func figures(of member: Member, through last: CivilDate?) throws -> WeekSummary {
    let last: CivilDate = last ?? member.zone.date(at: now)
    let dates: [CivilDate] = (1 - Self.days...0).map { last.adding(days: $0) }
    let first: CivilDate = last.adding(days: 1 - Self.days)
    let (start, end): (Instant, Instant) = (
      member.zone.startOfDay(first), member.zone.endOfDay(last)
    )
    let workouts: Int = try scope.activityLog.count(
      .workout, by: member.key, from: start, before: end)
    let planned: Int = try dates.count { try scope.plans.day($0, of: member.key) == .workout }
    let meals: [(at: Instant, meal: Meal)] = try db.all(
      """
      SELECT at, data FROM pacer_activity_log
      WHERE member = \(member.key) AND kind = \(Habit.meal) AND at >= \(start) AND at < \(end)
      """
    ) { (try $0["at"], try $0["data"] ?? Meal(json: [:])) }
    func total(_ nutrient: (Meal) -> Double?) -> Int {
      Int(meals.reduce(0) { $0 + (nutrient($1.meal) ?? 0) }.rounded())
    }
    return WeekSummary(
      from: first, to: last, workouts: workouts, workoutsPlanned: planned,
      adherencePercent: percent(min(workouts, planned), of: planned), meals: meals.count,
      mealDays: Set(meals.map { member.zone.date(at: $0.at) }).count, calories: total(\.calories),
      proteinG: total(\.proteinG), carbsG: total(\.carbsG), fatG: total(\.fatG))
  }

  func next(for member: MemberKey) throws -> Instant? {
    try db.value(
      "SELECT due_at FROM pacer_summaries WHERE member = \(member) AND due_at IS NOT NULL")
  }

  /// Notes that the member logged something, and schedules their next summary if none is scheduled.
  func noteEntry(by member: Member, at time: Instant) throws {
    let known: (CivilDate, Instant?)? = try db.first(
      """
      UPDATE pacer_summaries SET last_logged_at = max(last_logged_at, \(time))
      WHERE member = \(member.key) RETURNING send_on, due_at
      """)
    guard known?.1 == nil else { return }
    let date: CivilDate = firstDate(after: now, from: known?.0, in: member.zone)
    try db.run(
      """
      INSERT INTO pacer_summaries (member, last_logged_at, send_on, due_at)
      VALUES (\(member.key), \(time), \(date), \(sendTime(on: date, in: member.zone)))
      ON CONFLICT DO UPDATE SET send_on = excluded.send_on, due_at = excluded.due_at
      """)
  }

  func follow(zoneOf member: Member) throws {
    let row: (CivilDate, Instant)? = try db.first(
      """
      SELECT send_on, due_at FROM pacer_summaries
      WHERE member = \(member.key) AND due_at IS NOT NULL
      """)
    guard let (date, old) = row else { return }
    try scope.move(
      member.key.rawValue, of: .weeklySummary, from: old,
      to: sendTime(on: date, in: member.zone))
  }

  /// The first summary day, from `earliest` on, whose sending time is after `time`.
  func firstDate(after time: Instant, from earliest: CivilDate?, in zone: Zone) -> CivilDate {
    let today: CivilDate = zone.date(at: time)
    var date: CivilDate = max(today, earliest ?? today)
    while date.weekday != settings.habits.summaryDay || sendTime(on: date, in: zone) <= time {
      date = date.adding(days: 1)
    }
    return date
  }

  func sendTime(on date: CivilDate, in zone: Zone) -> Instant {
    zone.instant(of: CivilTime(date: date, time: settings.habits.summaryTime))
  }
}

extension Scope {
  package var summaries: Summaries { Summaries(scope: self) }
}

/// To the nearest whole number; nil for a share of nothing.
func percent(_ part: Int, of whole: Int) -> Int? {
  whole > 0 ? (part * 100 + whole / 2) / whole : nil
}
