import PacerSystem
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
  private let stopBell: Bell
  private let stopping: Atomic<Bool> = Atomic(false)
  private let connections: Atomic<Int> = Atomic(0)
  private let answering: Atomic<Int> = Atomic(0)

  /// Starts to accept at once.
  package init(_ listener: Listener, service: any Service, limits: Limits) throws {
    address = listener.address
    self.service = service
    self.limits = limits
    stopBell = try Bell()
    try Thread.detach { [self] in accept(from: listener) }
  }

  /// Requests that have arrived and are not yet answered.
  package var inFlight: Int { answering.load(ordering: .relaxed) }
  var isStopping: Bool { stopping.load(ordering: .relaxed) }

  /// Accepts no more connections. Requests in flight are still answered.
  package func stop() {
    stopping.store(true, ordering: .relaxed)
    stopBell.ring()
  }

  func whileAnswering<Value>(_ body: () throws -> Value) rethrows -> Value {
    answering.add(1, ordering: .relaxed)
    defer { answering.subtract(1, ordering: .relaxed) }
    return try body()
  }

  private func accept(from listener: Listener) {
    while !isStopping {
      waitUntilReadable([listener.socket, stopBell.descriptor], milliseconds: .max)
      do {
        if let (socket, peer) = try listener.accept() { try converse(on: socket, with: peer) }
      } catch {
        // Out of descriptors or threads. Waiting lets some come free.
        Log.error("cannot take a connection", ["error": "\(error)"])
        waitUntilReadable([stopBell.descriptor], milliseconds: 250)
      }
    }
  }

  private func converse(on socket: Descriptor, with peer: String?) throws {
    guard connections.load(ordering: .relaxed) < limits.connections else {
      let error: ProtocolError = ProtocolError(503, "\(limits.connections) connections are open")
      return Conversation(socket: socket, peer: peer, server: self).refuse(error, lingering: false)
    }
    try Thread.detach { [self] in
      Conversation(socket: socket, peer: peer, server: self).run()
      connections.subtract(1, ordering: .relaxed)
    }
    connections.add(1, ordering: .relaxed)
  }
}
