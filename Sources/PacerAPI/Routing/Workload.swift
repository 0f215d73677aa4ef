import PacerStore
import PacerSystem

/// Requests of different cost wait in different queues, so that none holds up a cheaper one.
enum Workload: Int, CaseIterable, Sendable {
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
    // Writes take turns, but a second connection lets one request go on while another waits for a
    // member's inbox rows to be applied.
    case .writing: (2, .max)
    case .hashing: (max(1, Environment.processorCount / 2), 64)
    case .slow: (2, 16)
    }
  }
}

/// Each workload's connections to the store, lent to one request at a time.
struct WorkloadPools: Sendable {
  private let pools: [StorePool] = Workload.allCases.map { StorePool(size: $0.size.serving) }

  func lend<Value>(
    in workload: Workload, from location: StoreLocation, to body: (Store) throws -> Value
  )
    throws -> Value
  {
    let pool: StorePool = pools[workload.rawValue]
    guard pool.waiterCount < workload.size.waiting else {
      throw Problem.busy("too many such requests are waiting")
    }
    return try pool.lend(from: location) { store in
      store.writer = workload == .slow ? .batch : .request
      let value: Value = try body(store)
      // An overwritten store is detected by pages that change while the log's checkpoint state does
      // not. A commit may change that state, so take a fresh sample now.
      if workload != .reading { try store.confirmIdentity() }
      return value
    }
  }
}
