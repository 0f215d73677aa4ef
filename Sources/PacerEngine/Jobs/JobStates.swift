import PacerStore
import PacerSystem

/// What admins have paused. Pausing stops a job's sweep, never its rule: a member's own request
/// still settles what is due.
package struct JobStates {
  let db: Transaction

  package func paused() throws -> Set<JobName> {
    Set(try db.all("SELECT name FROM pacer_jobs WHERE paused = 1") as [JobName])
  }

  /// Returns whether that changed anything.
  @discardableResult
  package func setPaused(_ isPaused: Bool, job: JobName, by actor: Actor) throws -> Bool {
    guard try paused().contains(job) != isPaused else { return false }
    try db.run(
      """
      INSERT INTO pacer_jobs (name, paused) VALUES (\(job), \(isPaused))
      ON CONFLICT DO UPDATE SET paused = excluded.paused
      """)
    try db.audit.record(isPaused ? "job.pause" : "job.resume", on: job.rawValue, by: actor)
    return true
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
