import PacerStore
import PacerSystem
import PacerTime

/// Finds the leases of processes that have died. Age proves nothing, so a slow but living owner
/// keeps its work for as long as it takes.
package struct LeaseWatch {
  private let owners: SQL
  private let store: Store
  private var sinceCheck: Stopwatch?
  /// Stays set until `forget()`, so that the leases are still reclaimed after a batch that fails.
  package private(set) var deadOwners: [ProcessIdentity] = []

  private static let interval: Span = .seconds(1)

  /// `owners` selects the distinct owners of the leases now held.
  package init(owners: SQL, in store: Store) {
    self.owners = owners
    self.store = store
  }

  /// Whether there is anything to reclaim. Looks at most once a second.
  package mutating func findsDeadOwner(in db: Transaction) throws -> Bool {
    if sinceCheck.map({ $0.elapsed >= Self.interval }) ?? true {
      sinceCheck = Stopwatch()
      deadOwners = try store.deadOwners(among: owners, in: db)
    }
    return !deadOwners.isEmpty
  }

  package mutating func forget() { deadOwners = [] }
}

extension Store {
  /// An owner whose stored name cannot be parsed is left out, since it cannot be shown to be dead.
  package func deadOwners(among owners: SQL, in db: Transaction) throws -> [ProcessIdentity] {
    let held: [ProcessIdentity?] = try db.all(owners) { try? $0[0] }
    return try held.compactMap { $0 }.filter { try !isAlive($0) }
  }
}
