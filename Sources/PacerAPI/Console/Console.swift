import PacerEngine
import PacerFitness
import PacerHTTP
import PacerMembers
import PacerStore
import PacerSystem

/// The operator console: fixed files, and a sign-in. Its data comes from the admin routes.
enum Console {
  static let endpoints: [Endpoint] = [
    .page(.get, "/admin") { _ in try file("index.html") },
    .page(.get, "/admin/files/{file}") { try file($0.required("file")) },
    .page(.get, "/admin/session") { exchange in
      let entry: ConsoleSessions.Entry = try exchange.consoleSession()
      return describe(entry, of: try admin(with: entry.credential, in: exchange))
    },
    .page(
      .post, "/admin/session",
      form: [
        .text("key", "An admin or support key"), .text("email", "Or an admin's or staff address"),
        .text("password", "And their password"),
      ], workload: .hashing, respond: signIn),
    .page(.delete, "/admin/session", respond: signOut),
  ]

  private static let types: [String: String] = [
    "html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml",
  ]

  /// With no Trusted Types policy allowed, the browser refuses to parse any string as markup.
  private static let policy: String = [
    "default-src 'none'", "script-src 'self'", "style-src 'self'", "img-src 'self'",
    "connect-src 'self'", "form-action 'none'", "base-uri 'none'", "frame-ancestors 'none'",
    "require-trusted-types-for 'script'", "trusted-types 'none'",
  ].joined(separator: "; ")

  private static func file(_ name: String) throws -> Response {
    guard let text = EmbeddedFiles.all["console/\(name)"],
      let type = name.cut(at: ".").flatMap({ types[$0.after] })
    else { throw Problem(status: 404, code: "not_found", detail: "the console has no such file") }
    return Response(200, type: "\(type); charset=utf-8", body: text.bytes)
      .adding("Content-Security-Policy", policy).adding("Referrer-Policy", "same-origin")
      .adding("Cross-Origin-Opener-Policy", "same-origin")
      .adding("Cross-Origin-Resource-Policy", "same-origin")
  }

  private static func signIn(_ exchange: Exchange) throws -> Response {
    try exchange.csrfToken()
    let credential: Secret = try credential(in: exchange)
    let caller: Caller = try admin(with: credential, in: exchange)
    if let earlier = exchange.cookieValue { exchange.api.consoleSessions.remove(earlier) }
    let (cookieValue, entry): (Secret, ConsoleSessions.Entry) = exchange.api.consoleSessions.add(
      for: credential)
    try exchange.store.write {
      try $0.audit.record("console.sign-in", on: "console", by: caller.actor)
    }
    return describe(entry, of: caller)
      .adding("Set-Cookie", exchange.cookie(holding: cookieValue))
  }

  private static func credential(in exchange: Exchange) throws -> Secret {
    guard let key = exchange.json("key").string?.trimmed else {
      return try exchange.fitness.openAdminSession(
        email: exchange.required("email"), password: exchange.secret("password"),
        on: Device(name: "Operator console", client: exchange.client, isRemembered: false),
        in: exchange.store)
    }
    // An admin's session from the app may have been opened by a texted code, and is not enough.
    guard key.hasPrefix(APIKeys.prefix) else {
      throw Refusal(.unauthenticated, "token_unknown", "this is not a key")
    }
    return Secret(key)
  }

  private static func signOut(_ exchange: Exchange) throws -> Response {
    let entry: ConsoleSessions.Entry = try exchange.consoleSession()
    if let cookieValue = exchange.cookieValue { exchange.api.consoleSessions.remove(cookieValue) }
    try exchange.fitness.endSession(entry.credential, in: exchange.store)
    return Response(204).adding("Set-Cookie", exchange.cookie(holding: nil))
  }

  private static func admin(with credential: Secret, in exchange: Exchange) throws -> Caller {
    try exchange.fitness.authenticateAdmin(credential, in: exchange.store)
  }

  private static func describe(_ entry: ConsoleSessions.Entry, of caller: Caller) -> Response {
    Response(
      json: [
        "actor": caller.name, "role": caller.key?.role, "csrf_token": entry.csrfToken.revealed,
      ] as JSON)
  }
}
