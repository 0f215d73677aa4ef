import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Someone's account elsewhere, which the app's backend has verified.
package struct Identity: Sendable {
  package enum Provider: String, Choice, Storable {
    case apple, google, facebook

    package static let noun: String = "provider"
  }

  let provider: Provider
  let digest: [UInt8]

  private static let longestSubject: Int = 255

  package init(_ provider: Provider, subject: String) throws {
    guard (1...Self.longestSubject).contains(subject.trimmed.utf8.count) else {
      throw Failure.input(
        "subject: that is not a provider's id", remedy: "Use 1 to \(Self.longestSubject) bytes.")
    }
    self.provider = provider
    digest = Digest.sha256(subject.trimmed.bytes)
  }
}

package struct LinkedIdentity: Record {
  let provider: Identity.Provider
  let linkedAt: Instant
}

/// A member has at most one identity with each provider, and an identity has one member.
package struct Identities: Operations {
  package let scope: Scope

  /// Linking the same one again changes nothing.
  package func link(_ identity: Identity, to member: SettledMember, by actor: Actor) throws {
    if try owner(of: identity) == member.key { return }
    try scope.accounts.claim(member)
    let added: Int = try db.run(
      """
      INSERT INTO pacer_identities
      VALUES (\(member.key), \(identity.provider), \(identity.digest), \(now))
      ON CONFLICT DO NOTHING
      """)
    guard added == 1 else {
      throw Refusal(
        .conflict, "identity_taken",
        "another member has this identity, or this member has another there; unlink that first")
    }
    try db.audit.record(
      "identity.link", on: identity.provider.rawValue, by: actor, about: member.key)
  }

  package func unlink(_ provider: Identity.Provider, from member: MemberKey, by actor: Actor) throws
  {
    let removed: Int = try db.run(
      "DELETE FROM pacer_identities WHERE member = \(member) AND provider = \(provider)")
    guard removed == 1 else { throw Self.notLinked }
    try scope.sessions.end(where: "member = \(member) AND method = \(provider)")
    try db.audit.record("identity.unlink", on: provider.rawValue, by: actor, about: member)
  }

  package func list(of member: MemberKey) throws -> [LinkedIdentity] {
    try db.records(
      "SELECT provider, linked_at FROM pacer_identities WHERE member = \(member) ORDER BY provider")
  }

  package func signIn(_ identity: Identity, on device: Device, by authority: Authority) throws
    -> SessionGrant
  {
    guard let key = try owner(of: identity) else { throw Self.notLinked }
    try authority.require(.control, on: key, in: scope)
    return try scope.sessions.open(
      for: scope.accounts.recordSuccess(of: key), by: identity.provider.rawValue, on: device,
      mustChangePassword: false)
  }

  /// For a restore: removes an identity that was unlinked since the backup.
  func remove(row: Int64) throws { try db.run("DELETE FROM pacer_identities WHERE rowid = \(row)") }

  private static let notLinked: Refusal = .init(
    .missing, "identity_not_linked", "no such identity is linked")

  private func owner(of identity: Identity) throws -> MemberKey? {
    try db.value(
      """
      SELECT member FROM pacer_identities
      WHERE provider = \(identity.provider) AND digest = \(identity.digest)
      """)
  }
}

extension Scope {
  package var identities: Identities { Identities(scope: self) }
}
