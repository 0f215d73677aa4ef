import PacerStore
import PacerSystem

/// How settling deals with reports about the subject that still wait in the inbox. They come
/// first, since each may move a deadline that has passed.
package enum InboxFirst {
  /// Apply them in this transaction, however long that takes.
  case here
  /// Throw `ReportsWaiting` for those up to the horizon, so that they are applied in batches.
  case beforehand(horizon: ArrivalKey?)
  /// A report is being applied, so all that came before it has been.
  case done
}

extension InboxFirst {
  /// Call when a look-up finds no subject, since a waiting report may be about to create them.
  /// Throws `ReportsWaiting` if one of `reports`, which selects `inbox` and `entry`, must go first.
  package func wait(for reports: SQL, in db: Transaction) throws {
    guard case .beforehand(let horizon) = self, try db.arrivals.firstReport() != nil else { return }
    try ReportsWaiting.raise(through: db.arrivals.last(of: reports, upTo: horizon), horizon, in: db)
  }
}

/// Undoes a request that has come to a subject whose reports are waiting.
struct ReportsWaiting: PassingError {
  let last: ArrivalKey
  let horizon: ArrivalKey

  var isPassing: Bool { true }

  static func raise(through last: ArrivalKey?, _ horizon: ArrivalKey?, in db: Transaction) throws {
    if let last { throw ReportsWaiting(last: last, horizon: try horizon ?? db.arrivals.latest()) }
  }
}

extension InboxJob {
  /// `request` is one transaction. If it has to wait for reports, they are applied in paced
  /// batches, and it starts again. Reports that come after its first start no longer hold it up.
  package static func goingFirst<Value>(
    _ inboxes: @autoclosure () -> [any Inbox], on store: Store,
    _ request: (InboxFirst) throws -> Value
  ) throws
    -> Value
  {
    var horizon: ArrivalKey?
    while true {
      do {
        return try request(.beforehand(horizon: horizon))
      } catch let waiting as ReportsWaiting {
        horizon = waiting.horizon
        let job = InboxJob(inboxes())
        while try !store.write({ try job.catchUp(through: waiting.last, mayStop: true, in: $0) }) {
          store.leaveLongGapIfDue()
        }
      }
    }
  }
}
