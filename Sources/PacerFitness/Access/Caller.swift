import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Who is making a request.
package enum Caller: Sendable {
  /// The app's backend, or an admin's tool.
  case key(APIKey)
  /// A member or a coach who has signed in.
  case session(MemberSession)

  package var key: APIKey? { if case .key(let key) = self { key } else { nil } }
  package var session: MemberSession? { if case .session(let own) = self { own } else { nil } }

  package var authority: Authority {
    switch self {
    case .key(let key): key.role == .admin ? .admin : key.role == .support ? .support : .service
    case .session(let session): session.authority
    }
  }

  /// The caller as the audit log displays them. An admin at the console appears by id here, whereas
  /// `actor` holds their member key.
  package var name: String {
    key.flatMap { $0.admin == nil ? nil : "admin:\($0.name)" } ?? actor.rawValue
  }

  package var actor: Actor {
    switch self {
    case .key(let key):
      Actor(
        rawValue: key.admin.map { "admin#\($0)" } ?? "\(key.isStaff ? "staff" : "key"):\(key.name)")
    case .session(let session): Actor(member: session.member)
    }
  }

  /// See `Sessions.confirm`. A key always passes.
  package func confirm(in scope: Scope) throws { try session.map(scope.sessions.confirm) }

  /// See `Sessions.requireRecentSignIn`. A key always passes.
  package func requireRecentSignIn(in scope: Scope) throws {
    try session.map(scope.sessions.requireRecentSignIn)
  }
}

extension Fitness {
  /// Throws a `Refusal` unless the bearer token is a live key or session.
  package func authenticate(_ token: Secret, in store: Store) throws -> Caller {
    guard token.revealed.hasPrefix(APIKeys.prefix) else {
      return .session(try resumeSession(token, in: store))
    }
    guard let key = try read(from: store, { try $0.keys.find(token) }) else {
      throw Refusal.unknownToken
    }
    return .key(key)
  }
}
