import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package typealias OverrideKey = Key<Override>

/// Something beyond their tier that one member has for a while.
package struct Override: Sendable, JSONValue {
  package enum Kind: String, Choice, Storable {
    case messages, calls, attachments, nutrition

    package static let noun: String = "kind of override"

    var takesAmount: Bool { self == .messages || self == .calls }
  }

  let key: OverrideKey
  let kind: Kind
  /// Nil for an unlock.
  let amount: Int?
  let grantedAt: Instant
  let expiresAt: Instant

  init(row: Row) throws {
    key = try row["key"]
    kind = try row["kind"]
    amount = try row["amount"]
    grantedAt = try row["granted_at"]
    expiresAt = try row["expires_at"]
  }

  package var json: JSON {
    ["id": key, "kind": kind, "amount": amount, "granted_at": grantedAt, "expires_at": expiresAt]
  }
}

struct OverrideExpiry: Rule {
  let job: JobName = "override-expiry"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_overrides", column: "expires_at")
  let rank: Int? = Rank.override
  let explanation: String = "What an admin granted expires."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let ended: [Override] = try scope.db.all(
      "DELETE FROM pacer_overrides WHERE key = \(deadline.item) RETURNING *", as: Override.init)
    for grant in ended {
      try scope.db.events.record(
        "override.expired", member: deadline.member, dueAt: deadline.dueAt, grant.json)
    }
  }
}
