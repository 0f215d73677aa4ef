import PacerEngine
import PacerStore
import PacerSystem

/// What is done to a member, as far as permission goes.
package enum Act: Sendable {
  case read
  /// Giving out all their data, or where they stand. It stays open once they are deleted.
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

/// On whose word something is done. Which members a caller can name is up to each route. What it
/// may then do to one is decided here, for routes, inbox rows and commands alike.
package enum Authority: Sendable {
  /// An admin key, the console or the command line.
  case admin
  /// The app's backend, by its key or through an inbox.
  case service
  case session(MemberSession)

  package func require(_ act: Act, on member: MemberKey, in scope: Scope) throws {
    let target: (role: Member.Role, status: Member.Status) = try scope.members.standing(of: member)
    guard target.status != .deleted || act == .export || act == .delete else {
      throw Refusal.memberDeleted
    }
    guard target.role == .admin, !reachesAdmin(member, to: act) else { return }
    throw Self.aboveCaller
  }

  package func requireToGrant(_ role: Member.Role?) throws {
    if case .admin = self { return }
    if role == .admin { throw Self.aboveCaller }
  }

  /// A texted code or a linked identity is weaker than the password that opens the console, so a
  /// session from one must not lead to that password.
  private func reachesAdmin(_ admin: MemberKey, to act: Act) -> Bool {
    switch (self, act) {
    case (.admin, _), (_, .read), (_, .export), (_, .use): true
    case (.service, _): false
    case (.session(let session), .alter): session.member == admin
    case (.session(let session), _): session.member == admin && session.isByPassword
    }
  }

  static let aboveCaller: Refusal = Refusal(
    .forbidden, "forbidden",
    "only an admin makes or alters an admin: use an admin key, the command line, or their password")
}

extension Refusal {
  static let memberDeleted: Refusal = Refusal(
    .forbidden, "member_deleted", "this account has been deleted")
}
