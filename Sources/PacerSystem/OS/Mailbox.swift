import Glibc

/// A first-in, first-out queue between threads.
package final class Mailbox<Item: Sendable>: @unchecked Sendable {
  private let mutex: UnsafeMutablePointer<pthread_mutex_t> = .allocate(capacity: 1)
  private let changed: UnsafeMutablePointer<pthread_cond_t> = .allocate(capacity: 1)
  private var items: ArraySlice<Item> = []
  private var isClosed: Bool = false

  package init() {
    pthread_mutex_init(mutex, nil)
    pthread_cond_init(changed, nil)
  }

  deinit {
    pthread_cond_destroy(changed)
    pthread_mutex_destroy(mutex)
    changed.deallocate()
    mutex.deallocate()
  }

  package var count: Int { locked { items.count } }

  package func post(_ item: Item) {
    locked {
      items.append(item)
      pthread_cond_signal(changed)
    }
  }

  /// Makes it the next to be taken.
  package func putBack(_ item: Item) {
    locked {
      items.insert(item, at: items.startIndex)
      pthread_cond_signal(changed)
    }
  }

  /// Waits for an item. Returns nil once the mailbox is closed and empty.
  package func take() -> Item? {
    locked {
      while items.isEmpty && !isClosed { pthread_cond_wait(changed, mutex) }
      return items.popFirst()
    }
  }

  /// Whatever is there now, without waiting.
  package func takeAll() -> [Item] {
    locked {
      defer { items = [] }
      return Array(items)
    }
  }

  package func close() {
    locked {
      isClosed = true
      pthread_cond_broadcast(changed)
    }
  }

  private func locked<Value>(_ body: () -> Value) -> Value {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    return body()
  }
}
