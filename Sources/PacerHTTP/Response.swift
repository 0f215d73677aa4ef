import PacerSystem

package struct Response: Sendable {
  package var status: Int
  package var headers: [(name: String, value: String)]
  package var body: [UInt8]
  /// Follows `body`, for what is too large to hold in memory.
  package var spool: Spool?

  package init(_ status: Int, type: String? = nil, body: [UInt8] = []) {
    self.status = status
    self.headers = type.map { [("Content-Type", $0)] } ?? []
    self.body = body
  }

  package func adding(_ name: String, _ value: String) -> Response {
    var response: Response = self
    response.headers.append((name, value))
    return response
  }

  package static func phrase(for status: Int) -> String { phrases[status] ?? "Unknown" }

  func serialised(date: String, isClosing: Bool, withBody: Bool) -> [UInt8] {
    var head: String = "HTTP/1.1 \(status) \(Self.phrase(for: status))\r\nDate: \(date)\r\n"
    for (name, value) in headers {
      // A line break in a value would let it write headers of its own.
      let isPlain: Bool = value.utf8.allSatisfy { $0 >= 0x20 }
      head += "\(name): \(isPlain ? value : value.printable)\r\n"
    }
    if status != 204 { head += "Content-Length: \(body.count + (spool?.size ?? 0))\r\n" }
    head += isClosing ? "Connection: close\r\n\r\n" : "\r\n"
    return withBody && status != 204 ? head.bytes + body : head.bytes
  }

  private static let phrases: [Int: String] = [
    200: "OK", 201: "Created", 202: "Accepted", 204: "No Content", 400: "Bad Request",
    401: "Unauthorized", 403: "Forbidden", 404: "Not Found", 405: "Method Not Allowed",
    408: "Request Timeout", 409: "Conflict", 413: "Content Too Large", 429: "Too Many Requests",
    431: "Request Header Fields Too Large", 500: "Internal Server Error",
    503: "Service Unavailable", 505: "HTTP Version Not Supported",
  ]
}
