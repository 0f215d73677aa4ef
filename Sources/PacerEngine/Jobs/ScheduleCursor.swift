import PacerStore
import PacerSystem
import PacerTime

/// How far a schedule has been dealt with. It moves only forward, so neither a second process nor
/// a clock stepping back repeats a time.
struct ScheduleCursor {
  /// The `Timetable` under which it last moved, in words.
  let timetable: String?
  let time: Instant
  let absentSince: Instant?

  static let unset: ScheduleCursor = .init(
    timetable: nil, time: .earliest, absentSince: nil)

  /// `.latest` if it never has to move again.
  func nextMove(under current: Timetable) -> Instant {
    guard timetable == current.description, absentSince == nil else { return .earliest }
    return current.next(after: time) ?? .latest
  }
}

extension JobStates {
  /// A clock may be corrected by this much without anyone needing to know.
  static let tolerance: Span = .minutes(2)
  private static let cursorColumns: SQL = """
    name, timetable, cursor_at, absent_since FROM pacer_jobs WHERE cursor_at IS NOT NULL
    """

  func cursor(of job: JobName) throws -> ScheduleCursor {
    try db.first("SELECT \(Self.cursorColumns) AND name = \(job)", as: Self.cursor) ?? .unset
  }

  /// An unreadable cursor is left out, so that only its own job fails, when it reads the cursor.
  func cursors() throws -> [JobName: ScheduleCursor] {
    var all: [JobName: ScheduleCursor] = [:]
    try db.each("SELECT \(Self.cursorColumns)") { row in
      if let name: JobName = try? row["name"] { all[name] = try? Self.cursor(row) }
    }
    return all
  }

  func moveCursor(of job: JobName, to time: Instant, under timetable: Timetable) throws {
    try db.run(
      """
      INSERT INTO pacer_jobs (name, timetable, cursor_at)
      VALUES (\(job), \(timetable.description), \(time))
      ON CONFLICT DO UPDATE
      SET timetable = excluded.timetable, cursor_at = excluded.cursor_at, absent_since = NULL
      """)
  }

  /// The schedules that a wrong clock has left in the future, with the time that each waits for.
  func parked() throws -> [JobName: Instant] {
    try cursors().filter { $0.value.absentSince == nil }.mapValues(\.time)
      .filter { $0.value > db.now + Self.tolerance }
  }

  /// Lets every schedule go on from now. A time that has had its run still gets no second one.
  /// Returns how many were ahead.
  func rewind() throws -> Int {
    let ahead: [JobName] = try db.all(
      "UPDATE pacer_jobs SET cursor_at = \(db.now) WHERE cursor_at > \(db.now) RETURNING name")
    for job in ahead {
      try db.run(
        """
        DELETE FROM pacer_runs WHERE job = \(job) AND trigger IN ('schedule', 'backfill')
          AND scheduled_at > \(db.now) AND state = 'skipped'
        """)
    }
    if !ahead.isEmpty { try db.set(.scheduleRewinds, to: (db.get(.scheduleRewinds) ?? 0) + 1) }
    return ahead.count
  }

  private static func cursor(_ row: Row) throws -> ScheduleCursor {
    ScheduleCursor(
      timetable: try row["timetable"], time: try row["cursor_at"],
      absentSince: try row["absent_since"])
  }
}

extension Meta<Int> {
  /// Tells running schedulers that the cursors have moved back.
  static var scheduleRewinds: Meta { Meta("schedule_rewinds") }
}
