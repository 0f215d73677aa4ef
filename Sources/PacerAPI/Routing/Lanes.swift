import PacerFitness
import PacerStore
import PacerSystem
import Synchronization

/// Requests of different cost wait in different queues, so that none holds up a cheaper one.
enum Lane: Int, CaseIterable, Sendable {
  case reading
  case writing
  /// For whatever hashes a password.
  case hashing
  /// For whatever may take seconds.
  case slow

  /// How many are served at once, and how many more may wait.
  fileprivate var size: (serving: Int, waiting: Int) {
    switch self {
    case .reading: (4, .max)
    // Writers would only queue again for SQLite's one lock, and there not in order.
    case .writing: (1, .max)
    case .hashing: (max(1, Environment.processorCount / 2), 64)
    case .slow: (2, 16)
    }
  }
}

/// A lane's connections to the store, lent to one request at a time and opened on first use.
final class StorePool: Sendable {
  /// Unchecked because the mailbox hands a slot to only one thread at a time.
  private final class Slot: @unchecked Sendable {
    var store: Store?
  }

  private let lane: Lane
  private let idle: Mailbox<Slot> = Mailbox()
  private let visitors: Atomic<Int> = Atomic(0)

  init(for lane: Lane) {
    self.lane = lane
    for _ in 0..<lane.size.serving { idle.post(Slot()) }
  }

  func lend<Value>(from location: StoreLocation, to body: (Store) throws -> Value) throws -> Value {
    let ahead: Int = visitors.add(1, ordering: .relaxed).oldValue
    defer { visitors.subtract(1, ordering: .relaxed) }
    guard ahead - lane.size.serving < lane.size.waiting, let slot = idle.take() else {
      throw Problem.busy("too many such requests are waiting")
    }
    defer { idle.post(slot) }
    let store: Store = try slot.store ?? location.open()
    slot.store = store
    store.allow(jumpsUpTo: location.longestJump)
    return try body(store)
  }
}
