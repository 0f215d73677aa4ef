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

  package var actor: Actor {
    switch self {
    case .key(let key): Actor(rawValue: "key:\(key.name)")
    case .session(let session): Actor(rawValue: "member:\(session.member)")
    }
  }
}

package struct MemberSession: Sendable {
  package let key: Key<MemberSession>
  package let member: MemberKey
  /// When the member last proved who they are. Refreshing does not move it.
  package let signedInAt: Instant
}

extension Fitness {
  /// Throws a `Refusal` unless the bearer token is a live key or session.
  package func authenticate(_ token: Secret, in store: Store) throws -> Caller {
    guard token.revealed.hasPrefix(APIKeys.prefix),
      let key = try read(from: store, { try $0.keys.find(token) })
    else { throw Refusal(.unauthenticated, "token_unknown", "this token is not valid") }
    return .key(key)
  }
}
