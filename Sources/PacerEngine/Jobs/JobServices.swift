import PacerStore
import PacerSystem

/// What jobs need from the program around them.
package struct JobServices: Sendable {
  /// Which hosts `URL=` and `Ping=` may contact.
  let reach: Reach
  /// Signs the requests of jobs that have no `Secret=`.
  package let secret: WebhookSecret
  /// From before the key's last rotation. It signs too, so that receivers have time to follow.
  private let formerSecret: WebhookSecret?
  /// Why that secret is not the one that receivers know, if it is not.
  let secretFault: Failure?
  /// The most runs that one process has going, of all jobs together.
  let mostRuns: Int
  /// Without a jobs folder, a process cannot tell whether an admin's job file has been removed.
  let hasJobsFolder: Bool
  let ruleHost: any RuleHost
  /// Nil where nobody can be told.
  let alerts: (any AlertCarrier)?
  package var logs: JobLogs = .init()
  /// Whether the process is to do the jobs' work, and so needs their credentials.
  package var isWorking: Bool = false

  /// `Capacity` keeps a third for jobs with nothing running. That leaves 64, the highest
  /// `Concurrency=` that a job may set.
  package static let usualMostRuns: Int = 96

  var secrets: [WebhookSecret] { [secret, formerSecret].compactMap { $0 } }

  package init(
    reach: Reach, key: SealingKey, mostRuns: Int = usualMostRuns, hasJobsFolder: Bool = true,
    ruleHost: any RuleHost, alerts: (any AlertCarrier)? = nil
  ) {
    self.reach = reach
    let purpose: [UInt8] = "job requests".bytes
    secret = WebhookSecret(key: key.sign(purpose))
    formerSecret = key.signatures(of: purpose).dropFirst().first.map(WebhookSecret.init(key:))
    secretFault = key.fault
    self.mostRuns = mostRuns
    self.hasJobsFolder = hasJobsFolder
    self.ruleHost = ruleHost
    self.alerts = alerts
  }
}
