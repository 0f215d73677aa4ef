import PacerEngine
import PacerStore
import PacerTime

extension Plans {
  enum Day {
    case workout, rest, unplanned
  }

  /// What the plan that ran on `date` asked of the member.
  func day(_ date: CivilDate, of member: MemberKey) throws -> Day {
    let plan: (CivilDate, Int64)? = try db.first(
      """
      SELECT starts_on, routine FROM pacer_plans
      WHERE member = \(member) AND starts_on <= \(date) ORDER BY number DESC LIMIT 1
      """)
    guard let (start, routine) = plan else { return .unplanned }
    let workoutDays: [Int] = try db.all(
      """
      SELECT json_extract(w.value, '$.day') FROM pacer_routines r, json_each(r.workouts) w
      WHERE r.key = \(routine)
      """)
    guard !workoutDays.isEmpty else { return .unplanned }
    let place: Int = (date.dayNumber - start.dayNumber) % PlanTemplate.daysInWeek + 1
    return workoutDays.contains(place) ? .workout : .rest
  }
}
