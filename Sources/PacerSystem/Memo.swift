import Synchronization

/// Remembers what is costly to work out, and depends on nothing but its key.
package final class Memo<Key: Hashable & Sendable, Value: Sendable>: Sendable {
  private let values: Mutex<[Key: Value]> = .init([:])
  private let capacity: Int

  /// When it is full, it forgets everything.
  package init(capacity: Int) { self.capacity = capacity }

  package func value(for key: Key, make: () throws -> Value) rethrows -> Value {
    if let known = values.withLock({ $0[key] }) { return known }
    let value: Value = try make()
    values.withLock { values in
      if values.count >= capacity { values.removeAll() }
      values[key] = value
    }
    return value
  }
}
