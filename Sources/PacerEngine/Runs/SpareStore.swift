import PacerStore
import PacerSystem
import Synchronization

/// A connection opened ahead of a job's next run, since reading the schema takes longer than all
/// else before a run starts. None is used twice: an admin's SQL may leave temporary tables on it.
final class SpareStore: Sendable {
  /// Unchecked because only the thread that takes it out of the mutex uses it.
  private struct Spare: @unchecked Sendable {
    let store: Store
  }

  private let location: StoreLocation
  private let spare: Mutex<Spare?> = Mutex(nil)
  private let isWanted: Atomic<Bool> = Atomic(false)

  init(for location: StoreLocation) { self.location = location }

  func take() throws -> Store {
    isWanted.store(true, ordering: .relaxed)
    return try spare.withLock { $0.take() }?.store ?? location.open()
  }

  func refill() {
    guard isWanted.exchange(false, ordering: .relaxed) else { return }
    do {
      let fresh: Spare = Spare(store: try location.open())
      spare.withLock { $0 = fresh }
    } catch {
      Log.debug("the next run will open its own connection", ["error": "\(error)"])
    }
  }
}
