import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package typealias MemberKey = SubjectKey

/// A member's row as it was read. Unchecked only because it has a subclass; nothing in it changes.
package class Member: @unchecked Sendable {
  package enum Role: String, Choice, Storable {
    case member, coach, admin

    package static let noun: String = "role"
  }

  package enum Status: String, Choice, Storable {
    case active
    /// A minor whose guardian has yet to consent.
    case inactive
    /// Shut out by staff.
    case suspended
    case deleted

    package static let noun: String = "status"
  }

  package let key: MemberKey
  package let id: MemberID
  package let email: EmailAddress?
  package let phone: PhoneNumber?
  package let name: String?
  package let zone: Zone
  package let language: Language
  package let role: Role
  package let tier: Tier
  package let status: Status
  package let coach: MemberKey?
  package let joinedAt: Instant
  package let lastActiveAt: Instant

  required init(row: Row) throws {
    key = try row["key"]
    id = try row["id"]
    email = try row["email"]
    phone = try row["phone"]
    name = try row["name"]
    zone = try row["zone"]
    language = try row["language"]
    role = try row["role"]
    tier = try row["tier"]
    status = try row["status"]
    coach = try row["coach"]
    joinedAt = try row["joined_at"]
    lastActiveAt = try row["last_active_at"]
  }

  /// The email, or else the phone. Links are sent to it, and it is the address a sign-up must
  /// prove.
  package var firstAddress: String? { email?.description ?? phone?.description }

  package func address(on channel: Channel) -> String? {
    switch channel {
    case .email: email?.description
    case .sms, .whatsapp: phone?.description
    case .push, .webhook: nil
    }
  }

  package func refuseIfSuspended() throws {
    guard status == .suspended else { return }
    throw Refusal(.forbidden, "account_suspended", "staff have suspended this account")
  }

  package func requireInGoodStanding() throws {
    try refuseIfSuspended()
    guard status == .inactive else { return }
    throw Refusal(.forbidden, "guardian_consent_required", "a guardian has yet to consent")
  }
}

/// A member whose waiting reports and passed deadlines have been settled. Only this module can make
/// one, so an operation that asks for one cannot act on a stale quota, tier or lock.
package final class SettledMember: Member, @unchecked Sendable {}

/// The id by which the app knows a member.
package struct MemberID: Name, Parsable {
  package let rawValue: String

  package static let maximumLength: Int = 128

  package init(rawValue: String) { self.rawValue = rawValue }

  package init(parsing text: String) throws {
    rawValue = text.trimmed
    guard (1...Self.maximumLength).contains(rawValue.utf8.count), rawValue == rawValue.printable,
      rawValue != "me"
    else {
      throw Failure.input(
        "\(text.quoted) cannot be an id",
        remedy: "Use 1 to \(Self.maximumLength) printable characters, other than 'me'.")
    }
  }

  static func random() -> MemberID { MemberID(rawValue: "m_" + Random.bytes(12).hex) }
}

package struct MemberSettings: FeatureSettings {
  /// For members who come without one.
  package let zone: Zone
  package let language: Language
  package let badFiles: [Failure] = []

  package init(_ settings: Settings, files: [(path: String, text: String)]) throws {
    let section: SettingsSection = settings.section("Members")
    zone = try section.value("TimeZone", default: .utc)
    language =
      try section.value("Locale", default: .en) { try Languages(own: files).named($0) }
  }
}

extension FitnessSettings {
  package var members: MemberSettings { self[MemberSettings.self] }
}
