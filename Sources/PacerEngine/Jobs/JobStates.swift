import PacerStore
import PacerSystem
import PacerTime

/// What admins have paused. Pausing stops a job's sweep, never its rule: a subject's own request
/// still settles what is due.
package struct JobStates {
  let db: Transaction

  package func pauses() throws -> Pauses {
    let rows: [(job: JobName, end: Instant?, isSpared: Bool)] = try db.all(
      """
      SELECT name, iif(paused = 1, coalesce(paused_until, \(Instant.latest)), NULL) AS end_at,
        is_spared
      FROM pacer_jobs INDEXED BY pacer_jobs_paused WHERE paused = 1 OR is_spared = 1
      """
    ) { (try $0["name"], try $0["end_at"], try $0["is_spared"]) }
    var pauses = Pauses()
    for (job, end, isSpared) in rows {
      if let end, end > db.now { pauses.byName[job] = end }
      if isSpared { pauses.spared.insert(job) }
    }
    if let end = try db.get(.endOfPauseOfAll), end > db.now { pauses.endForAll = end }
    return pauses
  }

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
      : !pauses().contains(job)
    guard !isSame else {
      return PauseResult(job: job, paused: isPaused, changed: false, until: end)
    }
    try db.run(
      """
      INSERT INTO pacer_jobs (name, paused, paused_until, is_spared)
      VALUES (\(job), \(isPaused), \(end), \(!isPaused && pauses().endForAll != nil))
      ON CONFLICT DO UPDATE SET paused = excluded.paused, paused_until = excluded.paused_until,
        is_spared = is_spared OR excluded.is_spared
      """)
    try db.audit.record(
      isPaused ? "job.pause" : "job.resume", on: job.rawValue, by: actor,
      after: end.map { ["until": $0] } ?? .null)
    return PauseResult(job: job, paused: isPaused, changed: true, until: end)
  }

  package func pauseAll(until end: Instant?, by actor: Actor) throws {
    try requireAhead(end)
    try setEndForAll(end ?? .latest)
    try db.audit.record("job.pause", on: "all", by: actor, after: ["until": end])
  }

  /// A job that was paused by its name stays so.
  package func resumeAll(by actor: Actor) throws {
    guard try pauses().endForAll != nil else { return }
    try setEndForAll(nil)
    try db.audit.record("job.resume", on: "all", by: actor)
  }

  private func setEndForAll(_ end: Instant?) throws {
    try db.set(.endOfPauseOfAll, to: end)
    try db.run(
      """
      UPDATE pacer_jobs INDEXED BY pacer_jobs_paused SET is_spared = 0
      WHERE paused = 1 OR is_spared = 1
      """)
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

extension Meta<Instant> {
  fileprivate static var endOfPauseOfAll: Meta { Meta("all_paused_until") }
}
