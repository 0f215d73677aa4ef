import PacerEngine
import PacerStore
import PacerSystem

package struct APIKey: Sendable {
  package enum Role: String, Choice, Storable {
    case service, admin

    package static let noun: String = "role"
  }

  package let name: String
  package let role: Role
  /// Set if it stands for an admin at the console, and `name` is their id.
  var admin: MemberKey?
}

/// Keys for programs. Each is 256 random bits, so a plain digest is enough to store it by.
package struct APIKeys: Feature {
  let scope: Scope

  package static let prefix: String = "pk_"

  /// The only time that the key itself is seen.
  package func create(_ name: String, role: APIKey.Role, by actor: Actor) throws -> Secret {
    guard (1...64).contains(name.count), name == name.printable else {
      throw Failure.input("\(name.quoted) cannot name a key", remedy: "Use 1 to 64 characters.")
    }
    let key: Secret = Secret(Self.prefix + Random.token())
    let added: Int = try db.run(
      """
      INSERT INTO pacer_keys (name, role, digest, created_at)
      VALUES (\(name), \(role), \(key.digest), \(now)) ON CONFLICT DO NOTHING
      """)
    guard added == 1 else {
      throw Failure.input(
        "there is already a key called \(name.quoted)", remedy: "Choose another name, or revoke it."
      )
    }
    try db.audit.record("key.create", on: name, by: actor, after: ["role": role])
    return key
  }

  package func revoke(_ name: String, by actor: Actor) throws {
    let live: [String] = try db.all("SELECT name FROM pacer_keys WHERE revoked_at IS NULL")
    guard live.contains(name) else { throw Failure.unknown("key", name, among: live) }
    try db.run(
      "UPDATE pacer_keys SET revoked_at = \(now) WHERE name = \(name) AND revoked_at IS NULL")
    try db.audit.record("key.revoke", on: name, by: actor)
  }

  package func list() throws -> [JSON] {
    try db.records("SELECT name, role, created_at, revoked_at FROM pacer_keys ORDER BY rowid")
  }

  func find(_ key: Secret) throws -> APIKey? {
    try db.first(
      "SELECT name, role FROM pacer_keys WHERE digest = \(key.digest) AND revoked_at IS NULL"
    ) {
      APIKey(name: try $0[0], role: try $0[1])
    }
  }
}

extension Secret {
  /// What a long random token is stored and found by.
  var digest: [UInt8] { Digest.sha256(revealed.bytes) }
}

extension Scope {
  package var keys: APIKeys { APIKeys(scope: self) }
}
