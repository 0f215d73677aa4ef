import Foundation
import PacerSystem
import Synchronization

/// A loopback server for one connection. It sends each reply once the text before it has arrived.
final class ScriptedServer: Sendable {
  let port: UInt16
  private let transcript = Mutex("")

  var received: String { transcript.withLock { $0 } }

  init(_ script: [(awaited: String, reply: String)]) throws {
    let listener = try Descriptor(socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0), name: "listener")
    var address = sockaddr_in()
    address.sin_family = sa_family_t(AF_INET)
    address.sin_addr.s_addr = inet_addr("127.0.0.1")
    var size = socklen_t(MemoryLayout<sockaddr_in>.size)
    let isListening = withUnsafeMutablePointer(to: &address) {
      $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
        bind(listener.number, $0, size) == 0 && listen(listener.number, 1) == 0
          && getsockname(listener.number, $0, &size) == 0
      }
    }
    guard isListening else { throw Failure.system("cannot listen") }
    port = address.sin_port.bigEndian
    Thread.detachNewThread { try? self.play(script, on: listener) }
  }

  private func play(_ script: [(awaited: String, reply: String)], on listener: Descriptor) throws {
    let client = try Descriptor(accept(listener.number, nil, nil), name: "client")
    for (awaited, reply) in script {
      var bytes: [UInt8] = []
      while !bytes.reversed().starts(with: awaited.bytes.reversed()) {
        guard let byte = try client.read(upTo: 1).first else { return }
        bytes.append(byte)
      }
      transcript.withLock { $0 += String(utf8: bytes) }
      send(client.number, reply, reply.utf8.count, Int32(MSG_NOSIGNAL))
    }
  }
}
