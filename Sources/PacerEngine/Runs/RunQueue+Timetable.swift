import PacerStore
import PacerSystem
import PacerTime

/// Turns scheduled times into runs.
extension RunQueue {
  /// Queues what the schedule calls for up to now. Returns its next time, and the record of those
  /// that it passed over.
  @discardableResult
  package func queueScheduled(isReturning: Bool = true, in db: Transaction) throws -> (
    next: Instant?, skipped: [Run]
  ) {
    guard let timetable = job.timetable else { return (nil, []) }
    let cursor: ScheduleCursor = try db.jobStates.cursor(of: job.name)
    var skipped: [Run] = []
    if cursor.nextMove(under: timetable) <= db.now {
      try db.jobStates.moveCursor(of: job.name, to: max(cursor.time, db.now), under: timetable)
      let start: Instant = isReturning ? start(after: cursor, at: db.now) : cursor.time
      skipped = try queue(
        DueTimes(of: timetable, edited: cursor.timetable, after: start, in: db), in: db)
    }
    if try awaitsBoot(in: db) { try queueForBoot(in: db) }
    return (timetable.next(after: max(cursor.time, db.now)), skipped)
  }

  /// Whether it has an `@reboot` that nobody has dealt with since the machine started.
  func awaitsBoot(in db: Transaction) throws -> Bool {
    try job.timetable?.runsAtBoot == true && lastBoot(in: db) != ProcessIdentity.current.bootID
  }

  private func lastBoot(in db: Transaction) throws -> String? {
    try db.value("SELECT boot_id FROM pacer_jobs WHERE name = \(job.name)")
  }

  /// A job that is new since the machine started waits for the next boot, as with cron.
  private func queueForBoot(in db: Transaction) throws {
    let boot: Instant = SystemClock().bootTime
    let isOlder: Bool = Files.status(of: job.path)?.changedUnixSeconds ?? .max < boot.unixSeconds
    if try isOlder || lastBoot(in: db) != nil {
      try add(.schedule, scheduledAt: db.now, isRelative: true, in: db)
    }
    try db.run(
      "UPDATE pacer_jobs SET boot_id = \(ProcessIdentity.current.bootID) WHERE name = \(job.name)")
  }

  /// Where to start looking for due times. Those that passed while the job was removed or disabled
  /// are not made up, unless the absence was within `Grace=`, as during a deploy.
  private func start(after cursor: ScheduleCursor, at now: Instant) -> Instant {
    guard let left = cursor.absentSince else { return cursor.time }
    let isBrief: Bool = left <= now && now - left <= job.policy.grace
    return max(cursor.time, (isBrief ? left : now) - .milliseconds(1))
  }

  /// Returns the skipped runs.
  private func queue(_ due: DueTimes, in db: Transaction) throws -> [Run] {
    guard let first = due.first else { return [] }
    var skipped: [Run] = []
    let policy: RunPolicy = job.policy
    let wanted: [Instant] = due.last(policy.missed == .all ? policy.backlog : 1)
      .filter { !policy.skips($0, at: db.now) }
    if wanted.first != first {
      let end: Instant = wanted.first ?? db.now
      skipped = try skip(first, because: "missed, like any later time before \(end)", in: db)
    }
    guard let latest = wanted.last else { return skipped }
    if let obstacle = try makeRoom(in: db) {
      return try skipped + skip(latest, because: obstacle, in: db)
    }
    for time in wanted {
      let delay: Span = jitter(upTo: policy.jitter, for: "\(job.name)/\(time)")
      try add(.schedule, scheduledAt: time, runAt: time + delay, in: db)
    }
    return skipped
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
      guard going > 0 else { return nil }
      return try lockWait(in: db).map { "the last run is still waiting for \($0)" }
        ?? "the last run is still going"
    case .queue, .allow:
      return waitingCount >= job.policy.backlog ? "\(waitingCount) runs are already waiting" : nil
    case .replace:
      try db.runs.cancel(where: waiting, reason: "replaced by a newer run")
      try db.runs.cancel(where: running, reason: "replaced by a newer run")
      return nil
    }
  }

  /// Returns its record if that is news: not if the time has one already.
  private func skip(_ time: Instant, because reason: String, in db: Transaction) throws -> [Run] {
    let runs: [Run] = try db.all(
      """
      INSERT INTO pacer_runs (job, trigger, state, scheduled_at, finished_at, result)
      VALUES (\(job.name), 'schedule', 'skipped', \(time), \(db.now), \(reason))
      ON CONFLICT DO NOTHING RETURNING *
      """, as: Run.init)
    // A test that leaps ahead should not find mail about Pacer's own chores.
    guard try !job.isBuiltIn || db.get(.isSandbox) != true else { return [] }
    for run in runs {
      try raise(.missed, run: run.key, dueAt: time, ["result": reason], in: db) {
        try latestOutput(in: db)
      }
    }
    return runs
  }
}
