import PacerStore
import PacerSystem

/// What jobs need from the program around them.
package struct JobSurroundings: Sendable {
  /// Which hosts `URL=` and `Ping=` may contact.
  let reach: Reach
  /// Signs the requests of jobs that have no `Secret=`.
  package let secret: WebhookSecret
  /// Why that secret is not the one that receivers know, if it is not.
  let secretFault: Failure?
  /// The most runs that one process has going, of all jobs together.
  let mostRuns: Int
  /// A process that was given none cannot tell whether an admin's own job has left.
  let hasJobsFolder: Bool
  /// Tells admins of a run that failed for good, in the commit that records it.
  let alert: @Sendable (Run, _ result: String, Transaction) throws -> Void

  /// With the third that is kept for idle jobs, one job may still have its 64.
  package static let usualMostRuns: Int = 96

  package init(
    reach: Reach, key: SealingKey, mostRuns: Int = usualMostRuns, hasJobsFolder: Bool = true,
    alert: @escaping @Sendable (Run, String, Transaction) throws -> Void
  ) {
    self.reach = reach
    self.secret = WebhookSecret(key: key.sign("job requests".bytes))
    secretFault = key.fault
    self.mostRuns = mostRuns
    self.hasJobsFolder = hasJobsFolder
    self.alert = alert
  }
}
