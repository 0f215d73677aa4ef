import CLinux
import Glibc

/// Sends datagrams to a Unix socket on this machine.
package struct DatagramSocket {
  private let socket: Descriptor
  private let address: [UInt8]

  private static let longestName: Int = MemoryLayout.size(ofValue: sockaddr_un().sun_path) - 1

  /// `name` is an absolute path or, after an `@`, a name in Linux's abstract namespace.
  package init(to name: String) throws {
    let isAbstract: Bool = name.hasPrefix("@")
    guard isAbstract || name.hasPrefix("/"), name.utf8.count <= Self.longestName else {
      throw Failure.input(
        "\(name.quoted) is not the name of a Unix socket",
        remedy: "Start it with / or @, and keep it within \(Self.longestName) bytes.")
    }
    // Every byte of an abstract name counts, so the address has no padding.
    address =
      withUnsafeBytes(of: sa_family_t(AF_UNIX)) { [UInt8]($0) }
      + (isAbstract ? [0] + name.bytes.dropFirst() : name.bytes + [0])
    socket = try Descriptor(Glibc.socket(AF_UNIX, datagram_socket_kind, 0), name: name)
    // A receiver that has stopped reading must not stop the sender for good.
    var patience = timeval(tv_sec: 1, tv_usec: 0)
    let size = socklen_t(MemoryLayout<timeval>.size)
    guard setsockopt(socket.number, SOL_SOCKET, SO_SNDTIMEO, &patience, size) == 0 else {
      throw Failure.system("cannot open \(name)")
    }
  }

  package func send(_ bytes: [UInt8]) throws {
    let sent: Int = address.withUnsafeBytes { raw in
      let target: UnsafePointer<sockaddr>? = raw.baseAddress?.assumingMemoryBound(to: sockaddr.self)
      return retryingInterrupts {
        sendto(socket.number, bytes, bytes.count, 0, target, socklen_t(raw.count))
      }
    }
    guard sent >= 0 else { throw Failure.system("cannot send to \(socket.name)") }
  }
}
