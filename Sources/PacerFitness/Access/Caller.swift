import PacerEngine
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
    case .key(let key): key.role == .admin ? .admin : .service
    case .session(let session): .session(session)
    }
  }

  /// As the audit log shows `actor`, which names a member only by key.
  package var name: String {
    key.flatMap { $0.admin == nil ? nil : "admin:\($0.name)" } ?? actor.rawValue
  }

  package var actor: Actor {
    switch self {
    case .key(let key): Actor(rawValue: key.admin.map { "admin#\($0)" } ?? "key:\(key.name)")
    case .session(let session): Actor(member: session.member)
    }
  }

  /// For the transaction that acts, since a session may have been ended after it was let in.
  package func confirm(in scope: Scope) throws {
    guard let session else { return }
    try scope.sessions.find(where: "key = \(session.key)")
  }

  /// For changes that someone who picks up an unlocked phone must not make. Keys always pass.
  package func requireRecentSignIn(in scope: Scope) throws {
    guard let session, scope.now - session.signedInAt > scope.sessions.rules.recentSignIn else {
      return
    }
    throw Refusal(.forbidden, "recent_sign_in_required", "sign in again to do this")
  }
}

extension Actor {
  package init(member: MemberKey) { self.init(rawValue: "member:\(member)") }
}

package struct MemberSession: Sendable {
  package let key: Key<MemberSession>
  package let member: MemberKey
  /// When the member last proved who they are. Refreshing does not move it.
  package let signedInAt: Instant
  /// It was opened with a temporary password, and is good only for replacing that.
  package let mustChangePassword: Bool
  let isByPassword: Bool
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
