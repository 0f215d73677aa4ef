import PacerSystem
import PacerTime
import Synchronization

/// What a server serves. It is called on many threads at once.
package protocol Service: Sendable {
  func respond(to request: Request) -> Response
  func respond(to error: ProtocolError) -> Response
}

/// An HTTP/1.1 server with a thread for each connection.
package final class Server: Sendable {
  package let address: ListenAddress
  let service: any Service
  let limits: Limits
  let log: Log
  let connections: Connections = .init()
  let bodyMemory: Semaphore
  private let stopWakeup: Wakeup
  private let stopping: Atomic<Bool> = .init(false)
  private let answering: Atomic<Int> = .init(0)

  /// Starts to accept at once.
  package init(_ listener: Listener, service: any Service, limits: Limits, log: Log) throws {
    self.log = log
    address = listener.address
    self.service = service
    var limits: Limits = limits
    // The other half is for the jobs and the store.
    limits.connections = min(limits.connections, max(1, Descriptor.limit / 2))
    self.limits = limits
    bodyMemory = Semaphore(max(limits.sharedBodyBytes, limits.bodyBytes))
    stopWakeup = try Wakeup()
    try Thread.detach { [self] in accept(from: listener) }
  }

  /// Requests that have arrived and are not yet answered.
  package var inFlight: Int { answering.load(ordering: .relaxed) }
  var isStopping: Bool { stopping.load(ordering: .relaxed) }

  /// Accepts no more connections. Requests in flight are still answered.
  package func stop() {
    stopping.store(true, ordering: .relaxed)
    stopWakeup.wake()
  }

  func whileAnswering<Value>(_ body: () throws -> Value) rethrows -> Value {
    answering.add(1, ordering: .relaxed)
    defer { answering.subtract(1, ordering: .relaxed) }
    return try body()
  }

  private func accept(from listener: Listener) {
    var sinceWarning: Stopwatch?
    func warn(_ text: String, _ fields: JSON) {
      guard sinceWarning.map({ $0.elapsed >= .minutes(1) }) ?? true else { return }
      sinceWarning = Stopwatch()
      log.warn(text, fields)
    }
    while !isStopping {
      waitUntilReadable([listener.socket, stopWakeup.descriptor], milliseconds: .max)
      do {
        guard let (socket, peer) = try listener.accept() else { continue }
        let connection = Connections.Entry(socket)
        if connections.count >= limits.connections {
          let hasRoom: Bool = connections.closeLongestIdle()
          warn(
            hasRoom ? "closing idle connections to make room" : "refusing connections",
            ["limit": limits.connections])
          guard hasRoom else {
            Conversation(on: connection, peer: peer, server: self).refuse(
              ProtocolError(503, "\(limits.connections) connections are open"), lingering: false)
            continue
          }
        }
        try converse(on: connection, with: peer)
      } catch {
        // Out of descriptors or threads. Waiting lets some come free.
        warn("cannot take a connection", ["error": "\(error)"])
        let hasRoom: Bool = connections.closeLongestIdle()
        waitUntilReadable([stopWakeup.descriptor], milliseconds: hasRoom ? 2 : 250)
      }
    }
  }

  private func converse(on connection: Connections.Entry, with peer: String?) throws {
    connections.add(connection)
    do {
      try Thread.detach { [self] in
        Conversation(on: connection, peer: peer, server: self).run()
        connections.remove(connection)
      }
    } catch {
      connections.remove(connection)
      throw error
    }
  }
}
