import PacerStore
import PacerSystem

/// How settling deals with reports about the member that still wait in the inbox. They come
/// first, since each may move a deadline that has passed.
package enum InboxFirst {
  /// Apply them in this transaction, however long that takes.
  case here
  /// Throw `ReportsWaiting` for those up to the horizon, so that they are applied in batches.
  case beforehand(horizon: ArrivalKey?)
  /// A report is being applied, so all that came before it has been.
  case done
}

/// Undoes a request that has come to a member whose reports are waiting.
struct ReportsWaiting: PassingError {
  let member: MemberKey
  let horizon: ArrivalKey

  var isPassing: Bool { true }
}

extension InboxJob {
  /// Runs `body` in a write transaction. If it has to wait for reports, they are applied in paced
  /// batches, and it starts again. Reports that come after its first start no longer hold it up.
  package func write<Value>(to store: Store, _ body: (Transaction, InboxFirst) throws -> Value)
    throws -> Value
  {
    var horizon: ArrivalKey?
    while true {
      do {
        return try store.write { try body($0, .beforehand(horizon: horizon)) }
      } catch let waiting as ReportsWaiting {
        horizon = waiting.horizon
        while try !store.write({
          try catchUp(with: waiting.member, upTo: horizon, mayStop: true, in: $0)
        }) {
          store.leaveLongGapIfDue()
        }
      }
    }
  }
}
