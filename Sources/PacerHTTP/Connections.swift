import Glibc
import PacerSystem
import PacerTime
import Synchronization

/// The open connections, and which of them are between requests.
final class Connections: Sendable {
  final class Entry: Sendable {
    let socket: Descriptor
    /// When the connection fell idle, or `.max` during a request. Atomic because it changes twice
    /// for each request, which is too often to take the shared lock.
    fileprivate let idleSince: Atomic<Int> = .init(Stopwatch.monotonicMicroseconds)

    init(_ socket: Descriptor) { self.socket = socket }

    func mark(isIdle: Bool) {
      idleSince.store(isIdle ? Stopwatch.monotonicMicroseconds : .max, ordering: .relaxed)
    }
  }

  private let entries: Mutex<[ObjectIdentifier: Entry]> = .init([:])

  var count: Int { entries.withLock { $0.count } }

  func add(_ entry: Entry) { entries.withLock { $0[ObjectIdentifier(entry)] = entry } }

  func remove(_ entry: Entry) { entries.withLock { $0[ObjectIdentifier(entry)] = nil } }

  /// Returns false if every connection has a request under way.
  func closeLongestIdle() -> Bool {
    let oldestFirst: [(since: Int, entry: Entry)] = entries.withLock { Array($0.values) }
      .map { ($0.idleSince.load(ordering: .relaxed), $0) }.sorted { $0.since < $1.since }
    let idle: Entry? = oldestFirst.first {
      $0.since != .max && !waitUntilReadable([$0.entry.socket], milliseconds: 0)
    }?.entry
    guard let idle else { return false }
    // Its thread sees the end of the stream, and closes the socket.
    shutdown(idle.socket.number, Int32(SHUT_RD))
    remove(idle)
    return true
  }
}
