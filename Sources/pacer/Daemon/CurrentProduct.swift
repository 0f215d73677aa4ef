import PacerAPI
import Synchronization

/// The configuration in force and the product built from it, for any thread. A reload swaps both
/// at once, so take them once for each piece of work and keep to that pair.
final class CurrentProduct: Sendable {
  typealias Pair = (configuration: Configuration, product: Product)

  private let pair: Mutex<Pair>

  init(of session: Session) { pair = Mutex((session.configuration, session.product)) }

  var backend: Backend { pair.withLock { $0.product.backend } }

  func get() -> Pair { pair.withLock { $0 } }

  func replace(with session: Session) {
    let new: Pair = (session.configuration, session.product)
    pair.withLock { $0 = new }
  }
}
