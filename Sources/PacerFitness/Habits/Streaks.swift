import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

struct Streak: Record {
  let length: Int
  let best: Int
  let total: Int
  let lastOn: CivilDate?
}

/// Counts the local days in a row on which a member logged something. A planned rest day neither
/// adds to a workout streak nor breaks it, and nor does a day cut short by travel break any.
struct Streaks: Operations {
  struct Counts {
    /// Every entry there has been.
    let total: Int
    let best: Int
  }

  private struct State: Decodable {
    let item: Int64
    let kind: Habit
    let total: Int
    let best: Int
    /// The next local day to be judged, and when it ends. `checkAt` is nil once the streak is
    /// broken.
    let checkOn: CivilDate
    let checkAt: Instant?
  }

  let scope: Scope

  /// A report from this many days before the newest one still counts towards a streak.
  private static let repairDays: Int = 60

  func add(_ habit: Habit, by member: Member, at time: Instant) throws -> Counts {
    let travel: Itinerary = try scope.itineraries.of(member)
    let date: CivilDate = travel.date(at: time)
    let own: SQL = Self.rows(of: habit, member.key)
    let state: State? = try db.record(
      """
      INSERT INTO pacer_streaks (member, kind, check_on) VALUES (\(member.key), \(habit), \(date))
      ON CONFLICT DO UPDATE SET total = total + 1 RETURNING rowid AS item, *
      """)
    guard let state else {
      throw Failure.work("the streak was not saved")
    }
    let newest: (CivilDate, Int)? = try newestDay(of: habit, member.key)
    let horizon: CivilDate = max(date, newest?.0 ?? date).adding(days: -Self.repairDays)
    guard date >= horizon,
      try db.run(
        """
        INSERT INTO pacer_streak_days VALUES (\(member.key), \(habit), \(date), 0)
        ON CONFLICT DO NOTHING
        """) > 0
    else { return Counts(total: state.total, best: state.best) }

    let lengths: [Int] = try recount(habit, from: date, on: travel)
    let best: Int = max(state.best, lengths.max() ?? 0)
    try db.run("UPDATE pacer_streaks SET best = \(best) WHERE \(own)")
    // Keep the last day before the horizon: its row holds the streak's length up to then, which a
    // recount starts from.
    try db.run(
      """
      DELETE FROM pacer_streak_days
      WHERE \(own) AND day < (SELECT max(day) FROM pacer_streak_days
        WHERE \(own) AND day < \(horizon))
      """)

    let wasAlive: Bool = state.checkAt != nil
    // A streak that outlasted its travel days is mended by a report for one of them.
    let isMended: Bool =
      try !wasAlive && date > newest?.0 ?? date
      && isTravelDay(state.checkOn, after: date, for: habit, on: travel)
    let isAlive: Bool =
      try date >= state.checkOn || isMended ? watch(habit, after: date, on: travel) : wasAlive
    let (before, length): (Int, Int) = (wasAlive ? newest?.1 ?? 0 : 0, lengths.last ?? 0)
    if isAlive && length > before + 1 {
      try scope.record(
        "streak.repaired", about: member.key, ["kind": habit, "length": length])
    }
    return Counts(total: state.total, best: best)
  }

  /// Judges a day that has ended with nothing logged.
  fileprivate func close(_ item: Int64, of member: Member) throws {
    guard let state = try states(where: "rowid = \(item)").first else { return }
    let (date, habit): (CivilDate, Habit) = (state.checkOn, state.kind)
    guard member.status != .deleted else { return try save(habit, of: member, date, at: nil) }
    let travel: Itinerary = try scope.itineraries.of(member)
    let newest: (CivilDate, Int)? = try newestDay(of: habit, member.key)
    guard try !isExcused(date, after: newest?.0 ?? date, for: habit, on: travel) else {
      let next: CivilDate = date.adding(days: 1)
      // A move across the date line can end two days at once.
      let end: Instant = max(travel.endOfDay(next, from: now), now + .milliseconds(1))
      return try save(habit, of: member, next, at: end)
    }
    try save(habit, of: member, date, at: nil)
    try scope.record(
      "streak.broken", about: member.key,
      ["kind": habit, "length": newest?.1, "missed_on": date])
  }

  func follow(zoneOf member: Member) throws {
    for state in try states(where: "member = \(member.key)") {
      guard let old = state.checkAt else { continue }
      // An excused day that comes round again is judged again, since it may no longer be short.
      let unlogged: CivilDate? = try newestDay(of: state.kind, member.key)?.0.adding(days: 1)
      let day: CivilDate = max(member.zone.date(at: now), unlogged ?? state.checkOn)
      if day < state.checkOn {
        try save(state.kind, of: member, day, at: max(now, member.zone.endOfDay(day)))
      } else {
        try scope.move(
          state.item, of: .streakCheck, from: old, to: member.zone.endOfDay(state.checkOn))
      }
    }
  }

  func report(on habit: Habit, of member: MemberKey) throws -> Streak {
    let state: State? = try states(where: Self.rows(of: habit, member)).first
    let newest: (CivilDate, Int)? = try newestDay(of: habit, member)
    return Streak(
      length: state?.checkAt == nil ? 0 : newest?.1 ?? 0, best: state?.best ?? 0,
      total: state?.total ?? 0, lastOn: newest?.0)
  }

  private func states(where condition: SQL) throws -> [State] {
    try db.records("SELECT rowid AS item, * FROM pacer_streaks WHERE \(condition)")
  }

  /// Works out the streak's length on each logged day from `start` on, and returns them in order.
  private func recount(_ habit: Habit, from start: CivilDate, on travel: Itinerary) throws -> [Int]
  {
    let own: SQL = Self.rows(of: habit, travel.member.key)
    var previous: (CivilDate, Int)? = try db.first(
      """
      SELECT day, length FROM pacer_streak_days WHERE \(own) AND day < \(start)
      ORDER BY day DESC LIMIT 1
      """)
    let days: [CivilDate] = try db.all(
      "SELECT day FROM pacer_streak_days WHERE \(own) AND day >= \(start) ORDER BY day")
    return try days.map { day in
      var length: Int = 1
      if let (last, count) = previous,
        try firstNeededDay(after: last, upTo: day, for: habit, on: travel) == day
      {
        length += count
      }
      try db.run("UPDATE pacer_streak_days SET length = \(length) WHERE \(own) AND day = \(day)")
      previous = (day, length)
      return length
    }
  }

  /// Sets the deadline that follows the newest logged day. False if the streak has ended since.
  private func watch(_ habit: Habit, after date: CivilDate, on travel: Itinerary) throws -> Bool {
    let today: CivilDate = travel.date(at: now)
    let next: CivilDate = try firstNeededDay(after: date, upTo: today, for: habit, on: travel)
    let isAlive: Bool = next >= today
    try save(habit, of: travel.member, next, at: isAlive ? travel.endOfDay(next, from: now) : nil)
    return isAlive
  }

  /// The first day after `date` that is not excused, looking no further than `limit`.
  private func firstNeededDay(
    after date: CivilDate, upTo limit: CivilDate, for habit: Habit, on travel: Itinerary
  ) throws -> CivilDate {
    var day: CivilDate = date.adding(days: 1)
    while day < limit, try isExcused(day, after: date, for: habit, on: travel) {
      day = day.adding(days: 1)
    }
    return day
  }

  private func isExcused(
    _ day: CivilDate, after logged: CivilDate, for habit: Habit, on travel: Itinerary
  ) throws -> Bool {
    try isRest(day, from: habit, travel.member.key)
      || isTravelDay(day, after: logged, for: habit, on: travel)
  }

  /// Only so many count since the last logged day, or changing zone would stand in for logging.
  private func isTravelDay(
    _ day: CivilDate, after logged: CivilDate, for habit: Habit, on travel: Itinerary
  ) throws -> Bool {
    guard travel.shortDays.contains(day) else { return false }
    let used: Int = try travel.shortDays.count {
      try $0 > logged && $0 < day && !isRest($0, from: habit, travel.member.key)
    }
    return used < settings.habits.travelDays
  }

  private func isRest(_ date: CivilDate, from habit: Habit, _ member: MemberKey) throws -> Bool {
    try habit == .workout && scope.plans.day(date, of: member) == .rest
  }

  private func newestDay(of habit: Habit, _ member: MemberKey) throws -> (CivilDate, Int)? {
    try db.first(
      """
      SELECT day, length FROM pacer_streak_days WHERE \(Self.rows(of: habit, member))
      ORDER BY day DESC LIMIT 1
      """)
  }

  private func save(_ habit: Habit, of member: Member, _ date: CivilDate, at end: Instant?) throws {
    try db.run(
      """
      UPDATE pacer_streaks SET check_on = \(date), check_at = \(end)
      WHERE \(Self.rows(of: habit, member.key))
      """)
  }

  private static func rows(of habit: Habit, _ member: MemberKey) -> SQL {
    "member = \(member) AND kind = \(habit)"
  }
}

extension Scope {
  var streaks: Streaks { Streaks(scope: self) }
}

extension Rule<Scope> {
  /// Ends a streak at the member's midnight. Rest days are judged one by one, because the plan may
  /// change in the meantime.
  static let streakCheck: Rule = .init(
    job: "streaks", table: "pacer_streaks", column: "check_at", rank: .rest,
    "A streak breaks, unless the day that ends then is logged, a rest day or cut short by travel."
  ) { deadline, scope in
    guard let member = try deadline.subject.map(scope.members.get) else { return }
    try scope.streaks.close(deadline.item, of: member)
  }
}
