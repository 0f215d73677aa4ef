import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct MemberSession: Sendable {
  package let key: SessionKey
  package let member: MemberKey
  /// When the member last proved who they are. Refreshing does not move it.
  let signedInAt: Instant
  /// It was opened with a temporary password, and is good only for replacing that.
  package let mustChangePassword: Bool
  private let isByPassword: Bool

  init(row: Row) throws {
    key = try row["key"]
    member = try row["member"]
    signedInAt = try row["signed_in_at"]
    mustChangePassword = try row["must_change_password"]
    isByPassword = try row["method"] == SignInMethod.password.sqlValue
  }

  var authority: Authority { .member(member, byPassword: isByPassword) }
}

/// A session's new tokens. The store keeps only their digests, so they cannot be shown again.
package struct SessionGrant: Record {
  let token: String
  let member: MemberID
  let session: SessionKey
  let expiresAt: Instant
  let mustChangePassword: Bool
  /// Only for a device that is remembered.
  @Inline var refresh: RefreshGrant?
}

struct RefreshGrant: Record {
  let refreshToken: String
  let refreshUntil: Instant
}

package struct SignedInDevice: Record {
  let session: SessionKey
  let device: String?
  let client: String?
  let signedInAt: Instant
  let lastActiveAt: Instant
  let expiresAt: Instant?
  let refreshUntil: Instant?
  /// Whether the request came from it.
  let current: Bool
}

package struct PastSignIn: Record {
  let at: Instant
  let method: String
  let device: String?
  let client: String?
}
