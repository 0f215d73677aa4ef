import PacerEngine
import PacerTime

// The changes and questions that features can hook onto. A change took effect at the `now` of the
// scope that is passed with it.

package struct MemberCreated {
  package let member: Member
  package let fields: MemberFields
}

/// Before anything is saved. The member is read again afterwards.
package struct MemberWillUpdate {
  package let member: Member
  package let fields: MemberFields
}

/// The members' own columns are saved, and each feature now saves its `fields`.
package struct MemberUpdated {
  package let member: Member
  package let fields: MemberFields
  /// False for an import, which mails nobody.
  package let isNotified: Bool
}

/// A question: would saving `fields` change anything of a feature's?
package struct WouldUpdateChange {
  package let member: Member
  package let fields: MemberFields
}

/// A row of the members inbox, for features to add the columns that are not plain text.
package final class MemberRowRead {
  package let entry: InboxEntry
  package var fields: MemberFields = .init()

  init(_ entry: InboxEntry) { self.entry = entry }
}

/// A question: did a feature carry out the `action` of this row of the members inbox?
package struct MemberActionAsked {
  /// Folded.
  package let action: String
  package let member: MemberID
  package let entry: InboxEntry
}

/// A question, when an inbox row names an id that no member has: did a feature add them now?
package struct StrangerNamed {
  package let id: MemberID
}

package struct TierChanged {
  /// As they were, with the old tier.
  package let before: Member
  package let tier: Tier
  package let isUpgrade: Bool
}

package struct RoleChanged {
  package let member: MemberKey
}

package struct MemberSuspended {
  package let member: MemberKey
}

/// A member has a coach whom they did not have before. An import mails nobody, so it has none.
package struct CoachAssigned {
  package let member: Member
}

package struct ZoneChanged {
  package let member: Member
  package let before: Zone
}

/// The rules of some zone have changed, perhaps not the member's. A hook must be safe to repeat,
/// and leave alone a deadline that has passed under both the old rules and the new.
package struct ZoneDataChanged {
  package let member: Member
}

/// An email or phone that the member had is no longer theirs.
package struct ContactReplaced {
  package let member: MemberKey
  /// The session that asked for it.
  package let session: SessionKey?
}

/// Someone has proved or been given an address. A hook may take it from a member who has not proved
/// it.
package struct AddressWanted {
  package let address: String
  /// Nil for a member who is being created.
  package let newcomer: MemberKey?
}

/// A question: has the member yet to prove their first address?
package struct IsUnverified {
  package let member: MemberKey
}

/// A sign of life, later than any before.
package struct MemberSeen {
  package let member: Member
}

package struct MemberDeleted {
  package let member: MemberKey
}

package struct MemberUndeleted {
  package let member: MemberKey
}
