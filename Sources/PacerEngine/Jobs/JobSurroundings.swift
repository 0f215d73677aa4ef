import PacerStore
import PacerSystem

/// What jobs need from the program around them.
package struct JobSurroundings: Sendable {
  /// Which hosts `URL=` and `Ping=` may contact.
  let reach: Reach
  /// Signs the requests of jobs that have no `Secret=`.
  package let secret: WebhookSecret
  /// Tells admins of a run that failed for good, in the commit that records it.
  let alert: @Sendable (Run, _ result: String, Transaction) throws -> Void

  package init(
    reach: Reach, key: SealingKey,
    alert: @escaping @Sendable (Run, String, Transaction) throws -> Void
  ) {
    self.reach = reach
    self.secret = WebhookSecret(key: key.sign("job requests".bytes))
    self.alert = alert
  }
}
