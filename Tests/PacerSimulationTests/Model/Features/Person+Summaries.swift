import PacerMembers
import PacerTime

extension Person {
  private static let summaryLife: Span = .days(3)

  func summaryTime(onDay day: Int) -> Instant { Almanac.time(9 * 60, onDay: day, in: zone) }

  mutating func scheduleSummary(from first: Int, after time: Instant) {
    var day: Int = max(first, Almanac.day(of: time, in: zone))
    while Almanac.weekday(ofDay: day) != 0 || summaryTime(onDay: day) <= time { day += 1 }
    (summaryDay, due[.summary]) = (day, summaryTime(onDay: day))
  }

  mutating func summarise(at time: Instant, now: Instant) {
    guard !isDeleted, log.contains(where: { $0.time + .days(14) > time }) else { return }
    let week: ClosedRange<Int> = (summaryDay - 7)...(summaryDay - 1)
    scheduleSummary(from: summaryDay + 1, after: max(time, now - Self.summaryLife))
    guard now < time + Self.summaryLife else { return }
    let meals: [Entry] = entries(of: .meal, onDays: week)
    emit(
      "summary.created", entries(of: .workout, onDays: week).count,
      week.count { hasWorkout(onDay: $0) == true }, meals.count, meals.map(\.calories).reduce(0, +),
      at: time)
    tell(Notice(kind: "weekly-summary", expiresAt: time + Self.summaryLife))
  }
}
