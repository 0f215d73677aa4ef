import PacerFitness
import PacerHTTP
import PacerSystem

extension Exchange {
  private static let cookieName: String = "pacer_console"
  private static let forged: Refusal = Refusal(
    .forbidden, "csrf_failed", "send X-CSRF-Token, from the console's own page")

  var ticket: Secret? { request.cookie(Self.cookieName).map(Secret.init) }

  /// The cookie opens the admin routes and no others, and never overrules a bearer token.
  var isFromConsole: Bool {
    (endpoint.access == .admin || endpoint.access == .sandbox)
      && request.headers["authorization"] == nil && ticket != nil
  }

  /// The browser's seat. Anything but a read must also carry the seat's CSRF token.
  func seat() throws -> Seats.Seat {
    guard let seat = ticket.flatMap(Seats.shared.find) else {
      throw Refusal(.unauthenticated, "token_unknown", "sign in at /admin")
    }
    guard
      try endpoint.method == .get
        || Digest.areEqual(csrfToken().bytes, seat.csrfToken.revealed.bytes)
    else { throw Self.forged }
    return seat
  }

  /// Another site can add no header without a preflight, and Pacer grants none. So having the
  /// header at all protects the sign-in, which comes before there is a token.
  @discardableResult
  func csrfToken() throws -> String {
    guard let token = request.headers["x-csrf-token"],
      request.headers["sec-fetch-site"] ?? "same-origin" == "same-origin"
    else { throw Self.forged }
    return token
  }

  /// With nil, the cookie is deleted.
  func cookie(holding ticket: Secret?) -> String {
    // Either header can be believed from anyone, since it only makes the cookie stricter.
    let isTLS: Bool =
      request.headers["x-forwarded-proto"]?.hasPrefix("https") == true
      || request.headers["origin"]?.hasPrefix("https:") == true
    return "\(Self.cookieName)=\(ticket?.revealed ?? ""); Path=/; HttpOnly; SameSite=Strict"
      + (isTLS ? "; Secure" : "") + (ticket == nil ? "; Max-Age=0" : "")
  }
}
