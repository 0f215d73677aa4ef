import PacerStore
import PacerSystem

/// What admins have paused. Pausing stops a job's sweep, never its rule: a member's own request
/// still settles what is due.
package struct JobStates {
  fileprivate let db: Transaction

  package func paused() throws -> Set<JobName> {
    Set(try db.all("SELECT name FROM pacer_jobs WHERE paused") as [JobName])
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

  /// Prepares a deadline job's run by hand, which tries its set-aside rows again.
  package func requestSweep(of job: JobName, for member: MemberKey?, by actor: Actor) throws {
    try db.setAside.release(job: job, member: member)
    try db.audit.record("job.run", on: job.rawValue, by: actor, member: member)
  }
}

extension Transaction {
  package var jobStates: JobStates { JobStates(db: self) }
}
