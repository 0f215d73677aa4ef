import PacerFitness
import PacerSystem

enum SessionEndpoints {
  static let all: [Endpoint] = [
    Endpoint(
      "signIn", .post, "/v1/auth/login", "Sign in with an email address and a password",
      access: .anyone,
      body: [
        .text("email", "The member's address").required,
        .text("password", "Their password").required,
      ] + Parameter.device, workload: .hashing
    ) { exchange in
      try exchange.fitness.openSession(
        email: exchange.required("email"), password: exchange.secret("password"),
        on: exchange.device(), in: exchange.store)
    },
    Endpoint(
      "refreshSession", .post, "/v1/auth/refresh", "Trade a refresh token for new tokens",
      access: .anyone,
      body: [.text("refresh_token", "The newest one of this device").required]
    ) { exchange in
      try exchange.fitness.refreshSession(
        exchange.secret("refresh_token"), from: exchange.client, in: exchange.store)
    },
    Endpoint(
      "signOut", .post, "/v1/auth/logout", "Sign this device out", access: .session,
      traits: .takesTemporaryPassword
    ) { exchange in
      try exchange.write { scope in
        try scope.sessions.revoke(exchange.session.key, of: exchange.member)
        return Revoked(revoked: 1)
      }
    },
    Endpoint(
      "listSessions", .get, "/v1/members/{id}/sessions", "The devices that are signed in",
      access: .member
    ) {
      exchange in
      try exchange.read { scope in
        Listing(
          items: try scope.sessions.list(of: exchange.member, current: exchange.caller?.session))
      }
    },
    Endpoint(
      "revokeSessions", .delete, "/v1/members/{id}/sessions", "Sign out everywhere", access: .member
    ) {
      exchange in
      try exchange.write {
        Revoked(revoked: try $0.sessions.revokeAll(of: exchange.member, by: exchange.actor))
      }
    },
    Endpoint(
      "revokeSession", .delete, "/v1/members/{id}/sessions/{session}", "Sign one device out",
      access: .member
    ) { exchange in
      try exchange.write { scope in
        try scope.sessions.revoke(exchange.required("session"), of: exchange.member)
        return Revoked(revoked: 1)
      }
    },
    Endpoint(
      "listSignIns", .get, "/v1/members/{id}/sign-ins", "The last 10 sign-ins", access: .member
    ) {
      exchange in
      try exchange.read { scope in
        Listing(items: try scope.sessions.signIns(of: exchange.member))
      }
    },
  ]
}

extension Parameter {
  /// For every route that opens a session.
  static let device: [Parameter] = [
    .text("device", "A name by which the member will recognise this device"),
    Parameter("remember", .boolean, "Whether to issue a refresh token"),
  ]
}

extension Exchange {
  /// From the fields of `Parameter.device`.
  func device() throws -> Device {
    try Device(name: value("device"), client: client, isRemembered: json("remember").bool == true)
  }

  var session: MemberSession {
    get throws {
      guard let own = caller?.session else { throw Failure.work("\(endpoint.path) has no session") }
      return own
    }
  }
}
