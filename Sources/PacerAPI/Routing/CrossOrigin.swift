import PacerHTTP
import PacerSystem

/// Which other sites' pages may call the API. They get no cookies, and so never the console.
struct CrossOrigin: Sendable {
  /// `https://app.example.com`, as a browser names a page's site, or `*`.
  struct Origin: Parsable, Sendable {
    fileprivate let text: String

    init(parsing written: String) throws {
      var text: String = written.lowercased()
      if text.last == "/" { text.removeLast() }
      for (scheme, port) in [("http:", ":80"), ("https:", ":443")]
      where text.hasPrefix(scheme) && text.hasSuffix(port) {
        text.removeLast(port.count)
      }
      let parts: [Substring] = text.split(separator: "/", omittingEmptySubsequences: false)
      let isOrigin: Bool =
        parts.count == 3 && parts[0].last == ":" && parts[1].isEmpty && !parts[2].isEmpty
        && !parts[2].contains(where: "*?#@".contains)
      guard isOrigin || text == "*" else {
        throw Failure.input(
          "\(written.quoted) is not an origin",
          remedy: "Write it like https://app.example.com, with no path, or * for any.")
      }
      self.text = text
    }
  }

  let origins: [Origin]

  private static let requestHeaders: String =
    "Authorization, Content-Type, Accept-Language, Idempotency-Key"

  /// The answer to a browser that asks before it calls. Nil if this is no such question.
  func preflight(_ request: Request) -> Response? {
    guard request.method == "OPTIONS", request.headers["access-control-request-method"] != nil,
      allowed(request) != nil
    else { return nil }
    return Response(204).adding("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
      .adding("Access-Control-Allow-Headers", Self.requestHeaders)
      .adding("Access-Control-Max-Age", "7200")
  }

  func sharing(_ response: Response, with request: Request) -> Response {
    guard let origin = allowed(request) else { return response }
    return response.adding("Access-Control-Allow-Origin", origin).adding("Vary", "Origin")
      .adding("Access-Control-Expose-Headers", "Retry-After")
  }

  private func allowed(_ request: Request) -> String? {
    guard !origins.isEmpty, request.path.hasPrefix("/v1/") || request.path == "/openapi.json",
      let origin = request.headers["origin"]
    else { return nil }
    return origins.first { $0.text == "*" || $0.text == origin }?.text
  }
}
