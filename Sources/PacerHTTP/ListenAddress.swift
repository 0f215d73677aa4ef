import PacerSystem

/// `HOST:PORT`, a bare port on loopback, or the path of a Unix socket.
package enum ListenAddress: Parsable, Equatable, Sendable, CustomStringConvertible {
  case tcp(host: String, port: Int)
  case unix(path: String)

  package init(parsing text: String) throws {
    if text.hasPrefix("unix:") || text.hasPrefix("/") {
      self = .unix(path: String(text.trimmingPrefix("unix:")))
      return
    }
    let colon: String.Index? = text.lastIndex(of: ":")
    let written: String = colon.map { text[..<$0].filter { !"[]".contains($0) } } ?? ""
    let host: String = written.isEmpty || written == "localhost" ? "127.0.0.1" : written
    guard let port = Int(colon.map { text[$0...].dropFirst() } ?? text[...]),
      (0...65_535).contains(port), Reach.address(host) != nil
    else {
      throw Failure.input(
        "\(text.quoted) is not an address to listen on",
        remedy: "Write 127.0.0.1:8080, [::1]:8080 or unix:/run/pacer/api.sock.")
    }
    self = .tcp(host: host, port: port)
  }

  /// Whether only this machine can connect.
  package var isLocal: Bool {
    guard case .tcp(let host, _) = self else { return true }
    return Reach.address(host).map(Reach.loopbackOnly.allows) ?? false
  }

  package var description: String {
    switch self {
    case .tcp(let host, let port): host.contains(":") ? "[\(host)]:\(port)" : "\(host):\(port)"
    case .unix(let path): "unix:\(path)"
    }
  }
}
