import PacerEngine
import PacerStore
import PacerTime

/// Gives new subscribers their cursors. It goes before the jobs, so that a first `tick` sends
/// the events that it causes itself.
final class Enrolment: Activity {
  let name: JobName = "webhook-enrolment"
  var mayStart: Bool = true
  private let routes: [Route]
  private let store: Store

  init(of routes: [Route], in store: Store) {
    self.routes = routes
    self.store = store
  }

  func nextDue(in db: Transaction) throws -> Instant? {
    try mayStart && routes.contains { try db.subscribers.cursor(of: $0) == nil } ? db.now : nil
  }

  func runBatch() throws {
    try store.write { db in try routes.forEach(db.subscribers.enrol) }
  }
}
