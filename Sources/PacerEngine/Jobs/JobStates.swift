import PacerStore
import PacerSystem

/// What admins have paused. Pausing stops a job's sweep, never its rule: a subject's own request
/// still settles what is due.
package struct JobStates {
  let db: Transaction

  package func paused() throws -> Set<JobName> {
    Set(try db.all("SELECT name FROM pacer_jobs WHERE paused = 1") as [JobName])
  }

  /// Doing it again changes nothing.
  @discardableResult
  package func setPaused(_ isPaused: Bool, job: JobName, by actor: Actor) throws -> PauseResult {
    let result = PauseResult(
      job: job, paused: isPaused, changed: try paused().contains(job) != isPaused)
    guard result.changed else { return result }
    try db.run(
      """
      INSERT INTO pacer_jobs (name, paused) VALUES (\(job), \(isPaused))
      ON CONFLICT DO UPDATE SET paused = excluded.paused
      """)
    try db.audit.record(isPaused ? "job.pause" : "job.resume", on: job.rawValue, by: actor)
    return result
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
}
