import PacerStore
import PacerSystem
import PacerTime

/// Finds the leases of processes that have died. Age proves nothing, so a slow but living owner
/// keeps its work for as long as it takes.
package struct LeaseWatch {
  private let owners: SQL
  private var sinceCheck: Stopwatch?
  /// Stays set until `forget()`, so that a failed turn is asked for again.
  package private(set) var deadOwners: [ProcessIdentity] = []

  private static let interval: Span = .seconds(1)

  /// `owners` selects the distinct owners of the leases now held.
  package init(owners: SQL) { self.owners = owners }

  /// Whether there is anything to reclaim. Looks at most once a second.
  package mutating func findsDeadOwner(in db: Transaction) throws -> Bool {
    if sinceCheck.map({ $0.elapsed >= Self.interval }) ?? true {
      sinceCheck = Stopwatch()
      let held: [ProcessIdentity] = try db.all(owners)
      deadOwners = held.filter { $0 != .current && !$0.isAlive }
    }
    return !deadOwners.isEmpty
  }

  package mutating func forget() { deadOwners = [] }
}
