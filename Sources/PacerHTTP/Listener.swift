import CLinux
import Glibc
import PacerSystem

/// A socket that is listening.
package final class Listener: Sendable {
  /// With the port that the system chose, if 0 was asked for.
  package let address: ListenAddress
  package let socket: Descriptor

  package init(_ wanted: ListenAddress) throws {
    var place = try SocketAddress(wanted)
    socket = try place.openSocket()
    if case .unix(let path) = wanted, try place.isAbandoned(path) { try Files.remove(path) }
    socket.turnOn(SO_REUSEADDR, at: SOL_SOCKET)
    let number: Int32 = socket.number
    guard place.use({ bind(number, $0, $1.pointee) }) == 0, listen(number, SOMAXCONN) == 0 else {
      if errno == EADDRINUSE { throw AddressInUse(address: wanted) }
      // An address may yet come up. But no restart makes a folder, or lets this user write in it.
      let isLasting: Bool = [ENOENT, ENOTDIR, EACCES, EROFS].contains(errno)
      throw Failure.system("cannot listen on \(wanted)", kind: isLasting ? .input : .work)
    }
    if case .tcp = wanted, place.use({ getsockname(number, $0, $1) }) == 0,
      let (host, port) = place.hostAndPort()
    {
      address = .tcp(host: host, port: port)
    } else {
      address = wanted
    }
  }

  package struct AddressInUse: Error, CustomStringConvertible {
    let address: ListenAddress

    package var description: String {
      "another program is listening on \(address). Stop it, or give --listen another address."
    }
  }

  /// Nil if the client has already gone.
  package func accept() throws -> (socket: Descriptor, peer: String?)? {
    var place = SocketAddress()
    let number: Int32 = place.use { accept4(socket.number, $0, $1, Int32(SOCK_CLOEXEC.rawValue)) }
    if number < 0, [EAGAIN, ECONNABORTED, EINTR].contains(errno) { return nil }
    let client = try Descriptor(number, name: "a connection")
    guard case .tcp = address else { return (client, nil) }
    client.turnOn(TCP_NODELAY, at: Int32(IPPROTO_TCP))
    return (client, place.hostAndPort()?.host)
  }
}

extension Descriptor {
  /// A connection to the Unix socket at `path`. Nil if nobody is listening there.
  package static func connected(to path: String, name: String) throws -> Descriptor? {
    var place = try SocketAddress(.unix(path: path))
    let socket = try Descriptor(Glibc.socket(AF_UNIX, stream_socket_kind, 0), name: name)
    guard place.use({ connect(socket.number, $0, $1.pointee) }) != 0 else { return socket }
    if errno == ENOENT || errno == ECONNREFUSED { return nil }
    throw Failure.system("cannot reach \(name)")
  }
}

private struct SocketAddress {
  private var storage: sockaddr_storage = .init()
  private var length: socklen_t = .init(MemoryLayout<sockaddr_storage>.size)

  init() {}

  init(_ address: ListenAddress) throws {
    // After the family come the port and the address, or else the path.
    let (family, fields, size): (Int32, [UInt8], Int)
    switch address {
    case .tcp(let host, let port):
      let ip: [UInt8] = Reach.address(host) ?? []
      let portBytes: [UInt8] = [UInt8(port >> 8), UInt8(port & 0xFF)]
      (family, fields, size) =
        ip.count == 4
        ? (AF_INET, portBytes + ip, MemoryLayout<sockaddr_in>.size)
        : (AF_INET6, portBytes + [0, 0, 0, 0] + ip, MemoryLayout<sockaddr_in6>.size)
    case .unix(let path):
      (family, fields, size) = (AF_UNIX, path.bytes + [0], MemoryLayout<sockaddr_un>.size)
    }
    let start: Int = MemoryLayout<sa_family_t>.size
    guard start + fields.count <= size else {
      throw Failure.input("\(address) is too long for a socket", remedy: "Use a shorter path.")
    }
    withUnsafeMutableBytes(of: &storage) { bytes in
      UnsafeMutableRawBufferPointer(rebasing: bytes[start...]).copyBytes(from: fields)
    }
    storage.ss_family = sa_family_t(family)
    length = socklen_t(size)
  }

  func openSocket() throws -> Descriptor {
    let type: UInt32 = SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue
    return try Descriptor(socket(Int32(storage.ss_family), Int32(type), 0), name: "a socket")
  }

  /// Whether `path` is a socket left by a process that has gone.
  mutating func isAbandoned(_ path: String) throws -> Bool {
    var info = stat()
    guard lstat(path, &info) == 0, info.st_mode & S_IFMT == S_IFSOCK else { return false }
    let probe: Descriptor = try openSocket()
    return use { connect(probe.number, $0, $1.pointee) != 0 && errno == ECONNREFUSED }
  }

  mutating func hostAndPort() -> (host: String, port: Int)? {
    var host = [CChar](repeating: 0, count: 64)
    var port = [CChar](repeating: 0, count: 8)
    guard
      use({ getnameinfo($0, $1.pointee, &host, 64, &port, 8, NI_NUMERICHOST | NI_NUMERICSERV) })
        == 0
    else { return nil }
    let texts: [String] = [host, port].map {
      String(utf8: $0.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)))
    }
    return Int(texts[1]).map { (texts[0], $0) }
  }

  mutating func use<Value>(
    _ call: (UnsafeMutablePointer<sockaddr>, UnsafeMutablePointer<socklen_t>) -> Value
  ) -> Value {
    var length: socklen_t = length
    defer { self.length = length }
    return withUnsafeMutablePointer(to: &storage) { storage in
      storage.withMemoryRebound(to: sockaddr.self, capacity: 1) { call($0, &length) }
    }
  }
}

extension Descriptor {
  /// Only for options that make a socket better, and without which it still works.
  fileprivate func turnOn(_ option: Int32, at level: Int32) {
    var on: Int32 = 1
    setsockopt(number, level, option, &on, socklen_t(MemoryLayout<Int32>.size))
  }
}
