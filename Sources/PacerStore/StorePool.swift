import PacerSystem
import Synchronization

/// A few connections that threads borrow in turn. Each is opened on first use.
package final class StorePool: Sendable {
  /// Unchecked because only the thread that takes it out of the mutex uses it.
  private struct Idle: @unchecked Sendable {
    let store: Store
  }

  private let turns: Semaphore
  private let idle: Mutex<[Idle]> = Mutex([])

  package init(size: Int) { turns = Semaphore(size) }

  /// How many are waiting for a connection.
  package var waiterCount: Int { turns.waiterCount }

  package func lend<Value>(from location: StoreLocation, to body: (Store) throws -> Value) throws
    -> Value
  {
    turns.acquire()
    defer { turns.release() }
    // The one used last has the warmest cache.
    let store: Store = try idle.withLock { $0.popLast() }?.store ?? location.open()
    defer {
      let returned: Idle = Idle(store: store)
      if store.connection.isPristine { idle.withLock { $0.append(returned) } }
    }
    store.allow(jumpsUpTo: location.longestJump)
    return try body(store)
  }
}
