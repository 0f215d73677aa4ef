import PacerFitness
import PacerHTTP
import PacerMembers
import PacerSystem

extension Exchange {
  private static let cookieName: String = "pacer_console"
  private static let forged: Refusal = .init(
    .forbidden, "csrf_failed", "send X-CSRF-Token, from the console's own page")

  var cookieValue: Secret? { request.cookie(Self.cookieName).map(Secret.init) }

  /// The cookie opens the admin routes and the support desk's, and never overrules a bearer token.
  var isFromConsole: Bool {
    (endpoint.access == .admin || endpoint.access == .sandbox || endpoint.isForSupport)
      && request.headers["authorization"] == nil && cookieValue != nil
  }

  /// The browser's console session. Any request but a GET must also carry its CSRF token.
  func consoleSession() throws -> ConsoleSessions.Entry {
    guard let entry = cookieValue.flatMap(api.consoleSessions.find) else {
      throw Refusal(.unauthenticated, "token_unknown", "sign in at /admin")
    }
    guard
      try endpoint.method == .get
        || Digest.areEqual(csrfToken().bytes, entry.csrfToken.revealed.bytes)
    else { throw Self.forged }
    return entry
  }

  /// Another site cannot add a header without a CORS preflight, and none grants this one.
  /// Requiring it therefore protects even the sign-in, when there is no token to compare yet.
  @discardableResult
  func csrfToken() throws -> String {
    let isSameOrigin: Bool = (request.headers["sec-fetch-site"] ?? "same-origin") == "same-origin"
    guard let token = request.headers["x-csrf-token"], isSameOrigin else { throw Self.forged }
    return token
  }

  /// With nil, the cookie is deleted.
  func cookie(holding cookieValue: Secret?) -> String {
    // Either header can be believed from anyone, since it only makes the cookie stricter.
    let isTLS: Bool =
      request.headers["x-forwarded-proto"]?.hasPrefix("https") == true
      || request.headers["origin"]?.hasPrefix("https:") == true
    return "\(Self.cookieName)=\(cookieValue?.revealed ?? ""); Path=/; HttpOnly; SameSite=Strict"
      + (isTLS ? "; Secure" : "") + (cookieValue == nil ? "; Max-Age=0" : "")
  }
}
