import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package typealias OverrideKey = Key<Override>

/// Something beyond their tier that one member has for a while.
package struct Override: Record {
  /// An unlock, or the plural of a meter.
  package struct Kind: Term {
    package let rawValue: String

    package static let noun: String = "kind of override"
    static let attachments: Kind = "attachments"
    static let nutrition: Kind = "nutrition"
    static let unlocks: [Kind] = [.attachments, .nutrition]

    package init(rawValue: String) { self.rawValue = rawValue }
    init(_ meter: Meter) { rawValue = meter.plural }

    var takesAmount: Bool { !Self.unlocks.contains(self) }
  }

  package let id: OverrideKey
  package let kind: Kind
  /// Nil for an unlock.
  package let amount: Int?
  package let grantedAt: Instant
  package let expiresAt: Instant

}

/// For hooks: an override was granted or revoked.
struct OverridesChanged {
  let member: MemberKey
  let kind: Override.Kind
  /// Before this change, the latest expiry among the member's overrides of this kind.
  let formerEnd: Instant?
  /// Nil for a revocation.
  let grantedUntil: Instant?
}

package struct AttachmentAccess: Record {
  enum Reason: String, Choice {
    case flag, tier, override

    static let noun: String = "reason"
  }

  package let allowed: Bool
  let reason: Reason
  var expiresAt: Instant?
  var upgradeTo: Tier?
}

extension Rule<Scope> {
  static let overrideExpiry: Rule = .init(
    job: "override-expiry", table: "pacer_overrides", column: "expires_at", rank: .override,
    "What an admin granted expires."
  ) { deadline, scope in
    let ended: [Override] = try scope.db.records(
      "DELETE FROM pacer_overrides WHERE key = \(deadline.item) RETURNING key AS id, *")
    for grant in ended {
      try scope.record(
        "override.expired", about: deadline.subject, grant.json)
    }
  }
}
