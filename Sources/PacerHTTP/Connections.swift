import Glibc
import PacerSystem
import PacerTime
import Synchronization

/// The open connections, and which of them are between requests.
final class Connections: Sendable {
  private struct Entry {
    let socket: Descriptor
    var idleSince: Int?
  }

  private let entries: Mutex<[ObjectIdentifier: Entry]> = Mutex([:])

  var count: Int { entries.withLock { $0.count } }

  func add(_ socket: Descriptor) {
    entries.withLock { $0[ObjectIdentifier(socket)] = Entry(socket: socket) }
    mark(socket, isIdle: true)
  }

  func remove(_ socket: Descriptor) { entries.withLock { $0[ObjectIdentifier(socket)] = nil } }

  func mark(_ socket: Descriptor, isIdle: Bool) {
    let since: Int? = isIdle ? Stopwatch.monotonicMicroseconds : nil
    entries.withLock { $0[ObjectIdentifier(socket)]?.idleSince = since }
  }

  /// Returns false if every connection has a request under way.
  func closeLongestIdle() -> Bool {
    entries.withLock { entries in
      let oldestFirst: [Entry] = entries.values.filter { $0.idleSince != nil }
        .sorted { $0.idleSince ?? 0 < $1.idleSince ?? 0 }
      guard
        let idle = oldestFirst.first(where: { !waitUntilReadable([$0.socket], milliseconds: 0) })
      else { return false }
      // Its thread sees the end of the stream, and closes the socket.
      shutdown(idle.socket.number, Int32(SHUT_RD))
      entries[ObjectIdentifier(idle.socket)] = nil
      return true
    }
  }
}
