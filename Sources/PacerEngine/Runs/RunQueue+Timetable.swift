import PacerStore
import PacerSystem
import PacerTime

/// Turns scheduled times into runs.
extension RunQueue {
  /// Queues what the schedule calls for up to now, and returns its next time.
  @discardableResult
  package func queueScheduled(isReturning: Bool = true, in db: Transaction) throws -> Instant? {
    guard let timetable = job.timetable else { return nil }
    let cursor: ScheduleCursor = try db.jobStates.cursor(of: job.name)
    if cursor.nextMove(under: timetable) <= db.now {
      try db.jobStates.moveCursor(of: job.name, to: max(cursor.time, db.now), under: timetable)
      let start: Instant = isReturning ? start(after: cursor, at: db.now) : cursor.time
      try queue(
        DueTimes(of: timetable, edited: cursor.timetable, after: start, in: db), in: db)
    }
    return timetable.next(after: max(cursor.time, db.now))
  }

  /// Where to start looking for due times. Those that passed while the job was removed or disabled
  /// are not made up, unless the absence was within `Grace=`, as during a deploy.
  private func start(after cursor: ScheduleCursor, at now: Instant) -> Instant {
    guard let left = cursor.absentSince else { return cursor.time }
    let isBrief: Bool = left <= now && now - left <= job.policy.grace
    return max(cursor.time, (isBrief ? left : now) - .milliseconds(1))
  }

  private func queue(_ due: DueTimes, in db: Transaction) throws {
    guard let first = due.first else { return }
    let policy: RunPolicy = job.policy
    let wanted: [Instant] = due.last(policy.missed == .all ? policy.backlog : 1)
      .filter { !policy.skips($0, at: db.now) }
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
      // One run that is waiting to start again is not counted as an overlap, or an interruption
      // would also make the job skip its next time.
      let interrupted: Int = try db.count(
        "SELECT count(*) FROM pacer_runs WHERE \(waiting) AND attempt > 0")
      let going: Int = try waitingCount - min(1, interrupted) + runningCount(in: db)
      return going > 0 ? "the last run is still going" : nil
    case .queue, .allow:
      return waitingCount >= job.policy.backlog ? "\(waitingCount) runs are already waiting" : nil
    case .replace:
      try db.runs.cancel(where: waiting, reason: "replaced by a newer run")
      try db.runs.cancel(where: running, reason: "replaced by a newer run")
      return nil
    }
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
