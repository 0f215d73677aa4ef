import PacerSystem
import Synchronization

/// A few connections that threads borrow. Each is opened on first use.
///
/// A thread that finds one free takes it, even past a waiting one. Strict turns would put every
/// thread to sleep for every request, and halve the API's rate.
package final class StorePool: Sendable {
  /// Unchecked because the mailbox hands an entry to only one thread at a time.
  private final class Entry: @unchecked Sendable {
    var store: Store?
  }

  private let idle: Mailbox<Entry> = .init()
  private let size: Int
  private let borrowers: Atomic<Int> = .init(0)

  package init(size: Int) {
    self.size = size
    for _ in 0..<size { idle.post(Entry()) }
  }

  /// How many are waiting for a connection.
  package var waiterCount: Int { max(0, borrowers.load(ordering: .relaxed) - size) }

  package func lend<Value>(from location: StoreLocation, to body: (Store) throws -> Value) throws
    -> Value
  {
    borrowers.add(1, ordering: .relaxed)
    defer { borrowers.subtract(1, ordering: .relaxed) }
    let entry: Entry = idle.take() ?? Entry()
    // The one used last has the warmest cache, and the others need never be opened.
    defer { idle.putBack(entry) }
    let store: Store = try entry.store ?? location.open()
    defer { entry.store = store.connection.isPristine ? store : nil }
    store.allow(jumpsUpTo: location.longestJump)
    return try body(store)
  }
}
