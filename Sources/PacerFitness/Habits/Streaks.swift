import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Counts the local days in a row on which a member logged something. A planned rest day neither
/// adds to a workout streak nor breaks it.
struct Streaks: Feature {
  struct Tally {
    /// Every entry there has been.
    let total: Int
    let best: Int
  }

  let scope: Scope

  /// A report from this many days before the newest one still counts towards a streak.
  private static let repairDays: Int = 60

  func add(_ habit: Habit, by member: Member, at time: Instant) throws -> Tally {
    let date: CivilDate = member.zone.date(at: time)
    let own: SQL = Self.rows(of: habit, member.key)
    let state: (Int, Int, CivilDate, Instant?)? = try db.first(
      """
      INSERT INTO pacer_streaks (member, kind, check_on) VALUES (\(member.key), \(habit), \(date))
      ON CONFLICT DO UPDATE SET total = total + 1 RETURNING total, best, check_on, check_at
      """)
    guard let (total, oldBest, checkOn, checkAt) = state else {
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
    else { return Tally(total: total, best: oldBest) }

    let lengths: [Int] = try recount(habit, of: member.key, from: date)
    let best: Int = max(oldBest, lengths.max() ?? 0)
    try db.run("UPDATE pacer_streaks SET best = \(best) WHERE \(own)")
    // One day beyond the horizon stays, since it carries the length of all before it.
    try db.run(
      """
      DELETE FROM pacer_streak_days
      WHERE \(own) AND day < (SELECT max(day) FROM pacer_streak_days
        WHERE \(own) AND day < \(horizon))
      """)

    let isAlive: Bool = try date >= checkOn ? watch(habit, of: member, after: date) : checkAt != nil
    let (before, length): (Int, Int) = (checkAt == nil ? 0 : newest?.1 ?? 0, lengths.last ?? 0)
    if isAlive && length > before + 1 {
      try db.events.record(
        "streak.repaired", member: member.key, dueAt: now, ["kind": habit, "length": length])
    }
    return Tally(total: total, best: best)
  }

  /// Judges a day that has ended with nothing logged.
  func close(_ date: CivilDate, for habit: Habit, of member: Member, at time: Instant) throws {
    guard member.status != .deleted else { return try save(habit, of: member, date, at: nil) }
    guard try !isRest(date, from: habit, member.key) else {
      let next: CivilDate = date.adding(days: 1)
      // A move across the date line can end two days at once.
      let end: Instant = max(member.zone.endOfDay(next), time + .milliseconds(1))
      return try save(habit, of: member, next, at: end)
    }
    try save(habit, of: member, date, at: nil)
    try db.events.record(
      "streak.broken", member: member.key, dueAt: time,
      ["kind": habit, "length": try newestDay(of: habit, member.key)?.1, "missed_on": date])
  }

  func follow(zoneOf member: Member) throws {
    let rows: [(Int64, CivilDate, Instant)] = try db.all(
      """
      SELECT rowid, check_on, check_at FROM pacer_streaks
      WHERE member = \(member.key) AND check_at IS NOT NULL
      """)
    for (item, date, old) in rows {
      try scope.localDeadlines.move(
        item, in: StreakCheck().deadlines, from: old, to: member.zone.endOfDay(date))
    }
  }

  func report(on member: Member) throws -> JSON {
    .object(
      try Habit.allCases.map { habit in
        let state: (Int, Int, Instant?)? = try db.first(
          """
          SELECT total, best, check_at FROM pacer_streaks
          WHERE \(Self.rows(of: habit, member.key))
          """)
        let newest: (CivilDate, Int)? = try newestDay(of: habit, member.key)
        let length: Int = state?.2 == nil ? 0 : newest?.1 ?? 0
        let shown: JSON = [
          "length": length, "best": state?.1 ?? 0, "total": state?.0 ?? 0, "last_on": newest?.0,
        ]
        return JSON.Field(habit.rawValue, shown)
      })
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
