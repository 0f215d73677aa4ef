import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct APIKey: Sendable {
  package enum Role: String, Choice, Storable {
    case service, support, admin

    package static let noun: String = "role"
  }

  package let name: String
  package let role: Role
  /// Set if this is no stored key but an admin signed in to the console. `name` is then their id.
  var admin: MemberKey?
  var isStaff: Bool = false
}

package struct ListedKey: Record {
  package let name: String
  package let role: APIKey.Role
  package let createdAt: Instant
  package let revokedAt: Instant?
  /// Only staff have one.
  @Omitted package var email: String?
}

/// Keys for programs. Each is 256 random bits, so a plain digest is enough to store it by.
package struct APIKeys: Operations {
  package let scope: Scope

  package static let prefix: String = "pk_"

  /// The only time that the key itself is seen.
  package func create(_ name: String, role: APIKey.Role, by actor: Actor) throws -> Secret {
    let key = Secret(Self.prefix + Random.token())
    try add(key, named: name, role: role)
    try db.audit.record("key.create", on: name, by: actor, after: ["role": role])
    return key
  }

  func add(_ key: Secret, named name: String, role: APIKey.Role, email: EmailAddress? = nil) throws
  {
    guard (1...64).contains(name.count), name == name.printable else {
      throw Failure.input("\(name.quoted) cannot be a name", remedy: "Use 1 to 64 characters.")
    }
    let added: Int = try db.run(
      """
      INSERT INTO pacer_keys (name, role, digest, created_at, email)
      VALUES (\(name), \(role), \(key.digest), \(now), \(email)) ON CONFLICT DO NOTHING
      """)
    guard added == 1 else {
      throw Failure.input(
        "there is already a key called \(name.quoted), or one of the staff is",
        remedy: "Choose another name, or revoke it.")
    }
  }

  package func revoke(_ name: String, by actor: Actor) throws {
    let live: [String] = try db.all("SELECT name FROM pacer_keys WHERE revoked_at IS NULL")
    guard live.contains(name) else { throw Failure.unknown("key", name, among: live) }
    try db.run(
      "UPDATE pacer_keys SET revoked_at = \(now) WHERE name = \(name) AND revoked_at IS NULL")
    try db.audit.record("key.revoke", on: name, by: actor)
  }

  package func list() throws -> [ListedKey] {
    try db.records(
      "SELECT name, role, created_at, revoked_at, email FROM pacer_keys ORDER BY rowid")
  }

  func find(_ key: Secret) throws -> APIKey? {
    try db.first("SELECT * FROM pacer_keys WHERE digest = \(key.digest) AND revoked_at IS NULL") {
      APIKey(name: try $0["name"], role: try $0["role"], isStaff: try !$0.isNull("email"))
    }
  }

  /// For a restore: revokes a key that was revoked since the backup. Returns how many rows changed.
  func carryRevocation(of digest: [UInt8], at time: Instant) throws -> Int {
    try db.run(
      "UPDATE pacer_keys SET revoked_at = \(time) WHERE digest = \(digest) AND revoked_at IS NULL")
  }
}

extension Scope {
  package var keys: APIKeys { APIKeys(scope: self) }
}
