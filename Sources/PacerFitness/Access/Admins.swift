import PacerMembers
import PacerStore
import PacerSystem

extension Fitness {
  /// For the console: an admin or support key, or the session of a member who is an admin at this
  /// moment. Such a member may then do what an admin key may, under their own name.
  package func authenticateAdmin(_ token: Secret, in store: Store) throws -> Caller {
    switch try authenticate(token, in: store) {
    case .key(let key):
      guard key.role != .service else { throw Refusal.notAdmin }
      return .key(key)
    case .session(let session):
      let member: Member = try read(from: store) { try $0.members.get(session.member) }
      guard member.isActiveAdmin else { throw Refusal.notAdmin }
      return .key(APIKey(name: member.id.rawValue, role: .admin, admin: member.key))
    }
  }

  /// Signs in with a password, but opens no session for any member but an admin.
  package func openAdminSession(email: String, password: Secret, on device: Device, in store: Store)
    throws -> Secret
  {
    if let staff = try read(from: store, { try $0.staff.signIn(email, password: password) }) {
      return staff
    }
    return try signIn(email, password: password, from: device.client, in: store) { scope, member in
      guard member.isActiveAdmin else { throw Refusal.notAdmin }
      guard try !scope.accounts.hasTemporaryPassword(member.key) else {
        throw Refusal(
          .forbidden, "password_change_required", "replace the temporary password first")
      }
      return Secret(try scope.sessions.open(for: member, by: .password, on: device).token)
    }
  }

  /// Ends the session that the token opens, if it is live. A key is left as it is.
  package func endSession(_ token: Secret, in store: Store) throws {
    try write(to: store) { _ = try $0.sessions.end(where: "digest = \(token.digest)") }
  }
}

extension Member {
  fileprivate var isActiveAdmin: Bool { role == .admin && status == .active }
}

extension Refusal {
  fileprivate static let notAdmin: Refusal = .init(
    .forbidden, "not_admin", "the console is only for admins and the support desk")
}
