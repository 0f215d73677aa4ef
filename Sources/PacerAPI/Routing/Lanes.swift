import PacerStore
import PacerSystem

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
    // They write one at a time, but one may first have to wait for a member's reports.
    case .writing: (2, .max)
    case .hashing: (max(1, Environment.processorCount / 2), 64)
    case .slow: (2, 16)
    }
  }
}

/// Each lane's connections to the store, lent to one request at a time.
struct Lanes: Sendable {
  private let pools: [StorePool] = Lane.allCases.map { StorePool(size: $0.size.serving) }

  func lend<Value>(in lane: Lane, from location: StoreLocation, to body: (Store) throws -> Value)
    throws -> Value
  {
    let pool: StorePool = pools[lane.rawValue]
    guard pool.waiterCount < lane.size.waiting else {
      throw Problem.busy("too many such requests are waiting")
    }
    return try pool.lend(from: location) { store in
      store.writer = lane == .slow ? .batch : .request
      let value: Value = try body(store)
      // A commit may restart the log, and an overwrite before the next look would hide behind that.
      if lane != .reading { try store.confirmIdentity() }
      return value
    }
  }
}
