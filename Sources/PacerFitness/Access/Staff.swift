import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// People who sign in to the console and are not members. Pacer makes up each one's password, too
/// long to guess, so it is kept, revoked and restored exactly as a key is.
package struct Staff: Operations {
  package let scope: Scope

  package func list() throws -> [ListedKey] {
    try scope.keys.list().filter { $0.email != nil && $0.revokedAt == nil }
  }

  /// Returns the password, which is not seen again.
  package func add(_ name: String, email: EmailAddress, role: APIKey.Role, by actor: Actor) throws
    -> Secret
  {
    guard role != .service else {
      throw Failure.input("the service role is for programs", remedy: "Choose support or admin.")
    }
    if let holder = try list().first(where: { $0.email == email.description }) {
      throw Failure.input(
        "\(holder.name.quoted) already has that address", remedy: "Give each their own.")
    }
    // Hexadecimal, so that it can be read out and typed in either case.
    let password: String = (0..<4).map { _ in Random.bytes(4).hex }.joined(separator: "-")
    try scope.keys.add(
      Self.credential(of: email, Secret(password)), named: name, role: role, email: email)
    try db.audit.record("staff.add", on: name, by: actor, after: ["role": role])
    return Secret(password)
  }

  /// Ends their sign-ins, and returns the new password.
  package func renewPassword(of name: String, by actor: Actor) throws -> Secret {
    let person: ListedKey = try find(name)
    try scope.keys.revoke(person.name, by: actor)
    return try add(
      person.name, email: EmailAddress(parsing: person.email ?? ""), role: person.role, by: actor)
  }

  package func remove(_ name: String, by actor: Actor) throws {
    try scope.keys.revoke(find(name).name, by: actor)
  }

  /// What stands for this address and password from then on. Nil if they are nobody's.
  func signIn(_ typed: String, password: Secret) throws -> Secret? {
    // Text that is no address is nobody's.
    guard let email = try? EmailAddress(parsing: typed) else { return nil }
    let credential: Secret = Self.credential(of: email, password)
    return try scope.keys.find(credential).map { _ in credential }
  }

  private func find(_ name: String) throws -> ListedKey {
    let all: [ListedKey] = try list()
    guard let person = all.first(where: { $0.name == name || $0.email == name.lowercased() }) else {
      throw Failure.unknown("member of staff", name, among: all.map(\.name))
    }
    return person
  }

  private static func credential(of email: EmailAddress, _ password: Secret) -> Secret {
    Secret("\(APIKeys.prefix)staff \(email) \(password.revealed.folded)")
  }
}

extension Scope {
  package var staff: Staff { Staff(scope: self) }
}
