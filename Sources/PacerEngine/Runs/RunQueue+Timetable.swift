import PacerStore
import PacerSystem
import PacerTime

/// Turns scheduled times into runs. A cursor that only moves forward marks what has been dealt
/// with, so neither a second process nor a clock stepping back repeats a time.
extension RunQueue {
  /// When the cursor next has to move.
  func nextScheduled(in db: Transaction) throws -> Instant? {
    guard let timetable = job.timetable else { return nil }
    let (known, cursor): (String?, Instant?) = try position(in: db)
    guard let cursor, known == timetable.description else { return db.now }
    return timetable.next(after: cursor)
  }

  package func queueScheduled(in db: Transaction) throws {
    guard let timetable = job.timetable, try nextScheduled(in: db) ?? .latest <= db.now else {
      return
    }
    let (known, stored): (String?, Instant?) = try position(in: db)
    var cursor: Instant = stored ?? .earliest
    // A new or changed schedule starts now. It has missed nothing.
    if known != timetable.description { cursor = max(cursor, db.now - .milliseconds(1)) }
    try db.run(
      """
      INSERT INTO pacer_jobs (name, timetable, cursor_at)
      VALUES (\(job.name), \(timetable.description), \(max(cursor, db.now)))
      ON CONFLICT DO UPDATE SET timetable = excluded.timetable, cursor_at = excluded.cursor_at
      """)
    guard let first = timetable.next(after: cursor), first <= db.now else { return }
    let policy: RunPolicy = job.policy
    let wanted: [Instant] =
      timetable
      .last(policy.missed == .all ? policy.backlog : 1, after: cursor, through: db.now)
      .filter { policy.missed != .skip || db.now - $0 <= policy.grace }
    if wanted.first != first {
      let end: Instant = wanted.first ?? db.now
      try skip(first, because: "missed, like any later time before \(end)", in: db)
    }
    guard let latest = wanted.last else { return }
    if let obstacle = try makeRoom(in: db) { return try skip(latest, because: obstacle, in: db) }
    for time in wanted {
      let delay: Span = jitter(upTo: policy.jitter, for: "\(job.name)/\(time)")
      try add(.schedule, scheduledAt: time, runAt: time + delay, in: db)
    }
  }

  /// Applies the overlap policy ahead of a new run. Returns why it must not start, if so.
  package func makeRoom(in db: Transaction) throws -> String? {
    let waiting: SQL = "\(queued) AND trigger = 'schedule' AND run_at <= \(db.now)"
    let waitingCount: Int = try db.count("SELECT count(*) FROM pacer_runs WHERE \(waiting)")
    switch job.policy.overlap {
    case .skip:
      return try waitingCount + runningCount(in: db) > 0 ? "the last run is still going" : nil
    case .queue, .allow:
      return waitingCount >= job.policy.backlog ? "\(waitingCount) runs are already waiting" : nil
    case .replace:
      try db.runs.cancel(where: waiting, reason: "replaced by a newer run")
      try db.runs.cancel(where: running, reason: "replaced by a newer run")
      return nil
    }
  }

  private func position(in db: Transaction) throws -> (String?, Instant?) {
    try db.first("SELECT timetable, cursor_at FROM pacer_jobs WHERE name = \(job.name)")
      ?? (nil, nil)
  }

  private func skip(_ time: Instant, because reason: String, in db: Transaction) throws {
    try db.run(
      """
      INSERT INTO pacer_runs (job, trigger, state, scheduled_at, finished_at, result)
      VALUES (\(job.name), 'schedule', 'skipped', \(time), \(db.now), \(reason))
      ON CONFLICT DO NOTHING
      """)
  }
}
