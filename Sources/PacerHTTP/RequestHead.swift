import PacerSystem

/// How a request's body is delimited.
enum Framing: Equatable {
  case length(Int)
  case chunked
}

/// The request line and headers, by RFC 9112 and with none of its leniencies: wherever two parsers
/// could disagree about a request, a proxy and Pacer could be made to see different ones.
extension Request {
  init(lines: [[UInt8]]) throws {
    let parts: [ArraySlice<UInt8>] =
      lines.first?.split(separator: 0x20, omittingEmptySubsequences: false) ?? []
    guard parts.count == 3, Self.isToken(parts[0]), let target = Self.originForm(of: parts[1]),
      parts[1].allSatisfy(\.isVisibleASCII), parts[2].starts(with: "HTTP/".utf8)
    else { throw ProtocolError(400, "the request line is not METHOD /path HTTP/1.1") }
    let isCurrent: Bool = parts[2].elementsEqual("HTTP/1.1".utf8)
    guard isCurrent || parts[2].elementsEqual("HTTP/1.0".utf8) else {
      throw ProtocolError(505, "only HTTP/1.1 and 1.0 are spoken here")
    }
    let headers: [String: String] = try Self.headers(from: lines.dropFirst())
    let suitsVersion: Bool =
      isCurrent ? headers["host"] != nil : headers["transfer-encoding"] == nil
    guard suitsVersion else {
      throw ProtocolError(400, isCurrent ? "the Host header is missing" : "HTTP/1.0 has no chunks")
    }
    let path: ArraySlice<UInt8> = target.prefix { $0 != UInt8(ascii: "?") }
    let wantsClose: Bool = headers["connection"]?.lowercased().contains("close") ?? false
    self.init(
      method: String(utf8: parts[0]), path: String(utf8: path),
      query: String(utf8: target.dropFirst(path.count + 1)), headers: headers,
      keepsAlive: isCurrent && !wantsClose)
  }

  func framing() throws -> Framing {
    if let coding = headers["transfer-encoding"] {
      guard headers["content-length"] == nil else {
        throw ProtocolError(400, "Content-Length and Transfer-Encoding are both given")
      }
      guard coding.lowercased() == "chunked" else {
        throw ProtocolError(400, "the only transfer coding accepted is chunked")
      }
      return .chunked
    }
    guard let length = headers["content-length"] else { return .length(0) }
    guard !length.isEmpty, length.utf8.allSatisfy(\.isDigit) else {
      throw ProtocolError(400, "Content-Length is not a number")
    }
    return .length(Int(length) ?? .max)
  }

  /// The path and query, also of a target that is a whole URL, as a client sends it to a proxy.
  private static func originForm(of target: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
    if target.first == UInt8(ascii: "/") { return target }
    let start: String = String(utf8: target.prefix(8)).lowercased()
    guard let scheme = ["http://", "https://"].first(where: start.hasPrefix) else { return nil }
    let host: ArraySlice<UInt8> = target.dropFirst(scheme.count).prefix { !"/?".utf8.contains($0) }
    guard !host.isEmpty, !host.contains(where: "@#\\".utf8.contains) else { return nil }
    let rest: ArraySlice<UInt8> = target[host.endIndex...]
    return rest.first == UInt8(ascii: "/") ? rest : ArraySlice("/".utf8) + rest
  }

  private static let singletons: Set<String> = [
    "host", "content-length", "transfer-encoding", "authorization", "content-type",
    "idempotency-key",
  ]

  private static func headers(from lines: ArraySlice<[UInt8]>) throws -> [String: String] {
    var headers: [String: String] = [:]
    for line in lines {
      guard let colon = line.firstIndex(of: UInt8(ascii: ":")), isToken(line[..<colon]),
        line.allSatisfy({ ($0 >= 0x20 && $0 != 0x7F) || $0 == 0x09 })
      else { throw ProtocolError(400, "a header is not Name: value") }
      var value: ArraySlice<UInt8> = line[(colon + 1)...].drop { $0 <= 0x20 }
      while value.last.map({ $0 <= 0x20 }) == true { value.removeLast() }
      let name = String(
        utf8: line[..<colon].map { $0.isCapital ? $0 + 32 : $0 })
      let earlier: String? = headers[name]
      guard earlier == nil || !singletons.contains(name) else {
        throw ProtocolError(400, "the \(name) header is given twice")
      }
      headers[name] = earlier.map { "\($0), \(String(utf8: value))" } ?? String(utf8: value)
    }
    return headers
  }

  private static func isToken(_ bytes: ArraySlice<UInt8>) -> Bool {
    !bytes.isEmpty
      && bytes.allSatisfy { byte in
        byte.isLowercaseOrDigit || byte.isCapital || "-!#$%&'*+.^_`|~".utf8.contains(byte)
      }
  }
}
