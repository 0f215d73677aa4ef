import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package struct Member: Sendable {
  package enum Role: String, Choice, Storable {
    case member, coach, admin

    package static let noun: String = "role"
  }

  package enum Status: String, Choice, Storable {
    case active
    /// A minor whose guardian has yet to consent.
    case inactive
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

  init(row: Row) throws {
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
}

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

package struct MemberSettings: Sendable {
  /// For members who come without one.
  package let zone: Zone
  package let language: Language

  init(_ section: SettingsSection) throws {
    zone = try section.value("TimeZone", default: .utc)
    language = try section.value("Locale", default: .en)
  }
}
