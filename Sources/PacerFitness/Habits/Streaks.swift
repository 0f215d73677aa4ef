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
/// adds to a workout streak nor breaks it.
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
    let date: CivilDate = member.zone.date(at: time)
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

    let lengths: [Int] = try recount(habit, of: member.key, from: date)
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
    let isAlive: Bool = try date >= state.checkOn ? watch(habit, of: member, after: date) : wasAlive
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
    guard try !isRest(date, from: habit, member.key) else {
      let next: CivilDate = date.adding(days: 1)
      // A move across the date line can end two days at once.
      let end: Instant = max(member.zone.endOfDay(next), now + .milliseconds(1))
      return try save(habit, of: member, next, at: end)
    }
    try save(habit, of: member, date, at: nil)
    try scope.record(
      "streak.broken", about: member.key,
      ["kind": habit, "length": try newestDay(of: habit, member.key)?.1, "missed_on": date])
  }

  func follow(zoneOf member: Member) throws {
    for state in try states(where: "member = \(member.key)") {
      guard let old = state.checkAt else { continue }
      try scope.move(
        state.item, of: .streakCheck, from: old, to: member.zone.endOfDay(state.checkOn))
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
  private func recount(_ habit: Habit, of member: MemberKey, from start: CivilDate) throws -> [Int]
  {
    let own: SQL = Self.rows(of: habit, member)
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
        try firstNeededDay(after: last, upTo: day, for: habit, member) == day
      {
        length += count
      }
      try db.run("UPDATE pacer_streak_days SET length = \(length) WHERE \(own) AND day = \(day)")
      previous = (day, length)
      return length
    }
  }

  /// Sets the deadline that follows the newest logged day. False if the streak has ended since.
  private func watch(_ habit: Habit, of member: Member, after date: CivilDate) throws -> Bool {
    let today: CivilDate = member.zone.date(at: now)
    let next: CivilDate = try firstNeededDay(after: date, upTo: today, for: habit, member.key)
    let isAlive: Bool = next >= today
    try save(habit, of: member, next, at: isAlive ? member.zone.endOfDay(next) : nil)
    return isAlive
  }

  /// The first day after `date` that is no rest day, looking no further than `limit`.
  private func firstNeededDay(
    after date: CivilDate, upTo limit: CivilDate, for habit: Habit, _ member: MemberKey
  ) throws -> CivilDate {
    var day: CivilDate = date.adding(days: 1)
    while day < limit, try isRest(day, from: habit, member) { day = day.adding(days: 1) }
    return day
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
    "A streak breaks, unless the day that ends then is logged or a rest day."
  ) { deadline, scope in
    guard let member = try deadline.subject.map(scope.members.get) else { return }
    try scope.streaks.close(deadline.item, of: member)
  }
}
