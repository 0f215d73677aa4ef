import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem

/// Who may call an endpoint. An admin key may do all that a service key may, and a support key
/// only what `isForSupport`.
enum Access: String, Sendable {
  case anyone
  /// Any session or key.
  case signedIn = "signed_in"
  /// A member's or coach's own session, and no key.
  case session
  /// The member in the path, or a key.
  case member
  /// The member in the path, their assigned coach, or a key.
  case memberOrCoach = "member_or_coach"
  /// The assigned coach of the member in the path, or a key.
  case coach
  /// A coach's session, or a key.
  case staff
  case service
  case admin
  /// An admin key, and only on a sandbox store.
  case sandbox

  static let forbidden: Refusal = .init(
    .forbidden, "forbidden", "this caller may not do that")

  /// Returns the member that `id` names, if there is an id.
  func admit(_ caller: Caller, to id: String?, in exchange: Exchange) throws -> MemberKey? {
    switch caller {
    case .key(let key):
      let needsAdminKey: Bool = self == .admin || self == .sandbox
      let isAdmitted: Bool =
        key.role == .support ? exchange.endpoint.isForSupport : key.role == .admin || !needsAdminKey
      guard self != .session, isAdmitted else { throw Self.forbidden }
      guard self != .sandbox || exchange.backend.isSandbox else {
        throw Refusal(.missing, "not_sandbox", "only a sandbox store has this")
      }
      return try id.map { id in try exchange.read { try $0.members.key(of: MemberID(rawValue: id)) }
      }
    case .session(let session):
      if self == .session || self == .signedIn { return session.member }
      if self == .staff, try exchange.read({ try $0.members.get(session.member).role }) != .member {
        return nil
      }
      let admitsSelf: Bool = self == .member || self == .memberOrCoach
      let admitsCoach: Bool = self == .coach || self == .memberOrCoach
      if id == "me" && admitsSelf { return session.member }
      // An id that nobody has is refused like someone else's, so that ids cannot be probed.
      guard let id, let member = try exchange.read({ try $0.members.find(MemberID(rawValue: id)) })
      else { throw Self.forbidden }
      let isAdmittedAsSelf: Bool = admitsSelf && member.key == session.member
      let isAdmittedAsCoach: Bool = admitsCoach && member.coach == session.member
      guard isAdmittedAsSelf || isAdmittedAsCoach else { throw Self.forbidden }
      return member.key
    }
  }
}
