import PacerStore
import PacerSystem
import PacerTime

/// What admins have paused. Pausing stops a job's sweep, never its rule: a subject's own request
/// still settles what is due.
package struct JobStates {
  let db: Transaction

  /// Each job that is paused, with the end of its pause: `.latest` if it has none.
  package func pauses() throws -> [JobName: Instant] {
    let ends: [(JobName, Instant)] = try db.all(
      """
      SELECT name, max(iif(paused = 1, coalesce(paused_until, \(Instant.latest)), \(db.now)),
        coalesce(all_paused_until, \(db.now)))
      FROM pacer_jobs INDEXED BY pacer_jobs_paused WHERE paused = 1 OR all_paused_until IS NOT NULL
      """)
    return Dictionary(ends.filter { $0.1 > db.now }) { first, _ in first }
  }

  package func paused() throws -> Set<JobName> { Set(try pauses().keys) }

  /// Doing it again changes nothing. Resuming also takes the job out of a pause of all jobs.
  @discardableResult
  package func setPaused(_ isPaused: Bool, job: JobName, until end: Instant? = nil, by actor: Actor)
    throws -> PauseResult
  {
    try requireAhead(end)
    let isSame: Bool =
      try isPaused
      ? db.exists(
        "SELECT 1 FROM pacer_jobs WHERE name = \(job) AND paused = 1 AND paused_until IS \(end)")
      : !paused().contains(job)
    guard !isSame else {
      return PauseResult(job: job, paused: isPaused, changed: false, until: end)
    }
    try db.run(
      """
      INSERT INTO pacer_jobs (name, paused, paused_until) VALUES (\(job), \(isPaused), \(end))
      ON CONFLICT DO UPDATE SET paused = excluded.paused, paused_until = excluded.paused_until,
        all_paused_until = iif(excluded.paused, all_paused_until, NULL)
      """)
    try db.audit.record(
      isPaused ? "job.pause" : "job.resume", on: job.rawValue, by: actor,
      after: end.map { ["until": $0] } ?? .null)
    return PauseResult(job: job, paused: isPaused, changed: true, until: end)
  }

  /// Covers `jobs`, and any other that the store knows, since a daemon may have other files.
  package func pauseAll(_ jobs: [JobName], until end: Instant?, by actor: Actor) throws {
    try requireAhead(end)
    for job in jobs { try db.run("INSERT OR IGNORE INTO pacer_jobs (name) VALUES (\(job))") }
    try db.run("UPDATE pacer_jobs SET all_paused_until = \(end ?? .latest)")
    try db.audit.record("job.pause", on: "all", by: actor, after: ["until": end])
  }

  /// A job that was paused by its name stays so.
  package func resumeAll(by actor: Actor) throws {
    let count: Int = try db.run(
      "UPDATE pacer_jobs SET all_paused_until = NULL WHERE all_paused_until IS NOT NULL")
    if count > 0 { try db.audit.record("job.resume", on: "all", by: actor) }
  }

  /// The jobs that only a pause of all jobs holds.
  package func pausedWithAll() throws -> Set<JobName> {
    let names: [JobName] = try db.all(
      """
      SELECT name FROM pacer_jobs INDEXED BY pacer_jobs_paused
      WHERE (paused = 1 OR all_paused_until IS NOT NULL) AND all_paused_until > \(db.now)
        AND (paused = 0 OR paused_until <= \(db.now))
      """)
    return Set(names)
  }

  private func requireAhead(_ end: Instant?) throws {
    guard let end, end <= db.now else { return }
    throw Failure.input(
      "the pause would end at \(end), which is past", remedy: "Give a later time.")
  }

  /// Whether the store has heard of the job, though its file may be gone or unreadable.
  package func knows(_ job: JobName) throws -> Bool {
    try db.exists("SELECT 1 FROM pacer_jobs WHERE name = \(job)")
      || db.exists("SELECT 1 FROM pacer_runs WHERE job = \(job)")
  }
}

extension Transaction {
  package var jobStates: JobStates { JobStates(db: self) }
}

package struct PauseResult: Record {
  let job: JobName
  let paused: Bool
  package let changed: Bool
  @Omitted package var until: Instant?
}

/// When a pause is to end: at a time, or after a while.
package enum PauseEnd: Parsable {
  case at(Instant)
  case after(Span)

  /// A date has a dash, and a length of time has none.
  package init(parsing text: String) throws {
    self = try text.contains("-") ? .at(Instant(parsing: text)) : .after(Span(parsing: text))
  }

  package func time(from now: Instant) -> Instant {
    switch self {
    case .at(let time): time
    case .after(let span): now + span
    }
  }
}
