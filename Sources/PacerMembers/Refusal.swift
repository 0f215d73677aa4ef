import PacerSystem
import PacerTime

/// A business rule's "no". Throwing one undoes the transaction, so an operation that must count
/// the attempt, such as a failed sign-in, returns it instead.
package struct Refusal: Error, Equatable, CustomStringConvertible {
  package enum Kind: Sendable {
    case invalid, unauthenticated, forbidden, missing, conflict, limited
  }

  package let kind: Kind
  /// Stable, for programs: `quota_exceeded`.
  package let code: String
  /// In English, for people.
  package let description: String
  package let details: JSON
  /// When the same request may succeed.
  package let retryAt: Instant?
  package var note: RefusalNote?

  package init(
    _ kind: Kind, _ code: String, _ description: String, details: JSON = [:],
    retryAt: Instant? = nil
  ) {
    self.kind = kind
    self.code = code
    self.description = description
    self.details = details
    self.retryAt = retryAt
  }
}

extension Refusal {
  package static let memberDeleted: Refusal = .init(
    .forbidden, "member_deleted", "this account has been deleted")
  package static let contactRequired: Refusal = .init(
    .invalid, "contact_required", "a member needs an email or a phone")
  package static let keyReused: Refusal = .init(
    .conflict, "idempotency_key_reused", "this key was used for another request")
}
