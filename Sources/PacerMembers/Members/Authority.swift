import PacerEngine
import PacerStore
import PacerSystem

/// What is done to a member, as far as permission goes.
package enum Act: Sendable {
  case read
  /// Exporting their data, or explaining their history. Still allowed for a deleted member.
  case export
  /// Reporting what they do in the app, and their training.
  case use
  /// Changing their profile, tier or settings.
  case alter
  /// Changing who gets in: credentials, addresses and age. Or signing in as them.
  case control
  /// Deleting them, or undoing that.
  case delete
}

/// Who is acting. Each route decides which members a caller can name. This type decides what the
/// caller may do to that member, for routes, inbox rows and commands alike.
package enum Authority: Sendable {
  /// An admin key, the console or the command line.
  case admin
  /// The support desk, which helps members and leaves roles alone.
  case support
  /// The app's backend, by its key or through an inbox.
  case service
  /// A member's own session, and whether their password opened it.
  case member(MemberKey, byPassword: Bool)

  package func require(_ act: Act, on member: MemberKey, in scope: Scope) throws {
    let target: (role: Member.Role, status: Member.Status) = try scope.members.standing(of: member)
    let isAllowedOnceDeleted: Bool = act == .export || act == .delete
    guard target.status != .deleted || isAllowedOnceDeleted else { throw Refusal.memberDeleted }
    guard target.role == .admin, !reachesAdmin(member, to: act) else { return }
    throw Self.aboveCaller
  }

  package func requireToGrant(_ role: Member.Role?) throws {
    if case .admin = self { return }
    if case .support = self, role != nil {
      throw Refusal(.forbidden, "forbidden", "the support desk does not change roles; ask an admin")
    }
    if role == .admin { throw Self.aboveCaller }
  }

  /// Whether this caller may do `act` to an admin. An admin's password opens the console, so a
  /// session opened by a weaker means (a texted code or a linked identity) may not change it.
  private func reachesAdmin(_ admin: MemberKey, to act: Act) -> Bool {
    switch (self, act) {
    case (.admin, _), (_, .read), (_, .export), (_, .use): true
    case (.service, _), (.support, _): false
    case (.member(let own, _), .alter): own == admin
    case (.member(let own, let isByPassword), _): own == admin && isByPassword
    }
  }

  package static let aboveCaller: Refusal = .init(
    .forbidden, "forbidden",
    "only an admin makes or alters an admin: use an admin key, the command line, or their password")
}

extension Actor {
  package init(member: MemberKey) { self.init(rawValue: "member:\(member)") }
}

/// One signed-in device. The accounts feature keeps them.
package typealias SessionKey = Key<Entity.Session>

extension Entity {
  package enum Session {}
}
