import PacerAPI
import Synchronization

/// The configuration in force and the product built from it, for any thread. A reload swaps both
/// at once, so take them once for each piece of work and keep to that pair.
final class CurrentProduct: Sendable {
  typealias Pair = (configuration: Configuration, product: Product)

  private let pair: Mutex<Pair>

  init(of runtime: Runtime) { pair = Mutex((runtime.configuration, runtime.product)) }

  var backend: Backend { pair.withLock { $0.product.backend } }

  func get() -> Pair { pair.withLock { $0 } }

  func replace(with runtime: Runtime) {
    let new: Pair = (runtime.configuration, runtime.product)
    pair.withLock { $0 = new }
  }
}
