import Synchronization

/// A value that is made on first use, by whichever thread comes first.
package final class Lazy<Value: Sendable>: Sendable {
  private let make: @Sendable () -> Value
  private let made: Mutex<Value?> = Mutex(nil)

  package init(_ make: @escaping @Sendable () -> Value) { self.make = make }

  package var value: Value {
    made.withLock { made in
      let value: Value = made ?? make()
      made = value
      return value
    }
  }
}
