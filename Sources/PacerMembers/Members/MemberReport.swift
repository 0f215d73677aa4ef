import PacerDelivery
import PacerStore
import PacerSystem
import PacerTime

/// A member's own row. It is read as it stands, so that a damaged one can still be looked at.
package struct MemberProfile: Record {
  package let id: MemberID
  package let name: String?
  package let email: String?
  package let phone: String?
  package let timezone: String
  let locale: String
  let role: Unchecked<Member.Role>
  package let tier: Tier
  package let status: Unchecked<Member.Status>
  let coach: MemberID?
  let joinedAt: Instant
  @Omitted package var suspendedAt: Instant?

  /// Of `pacer_members m`.
  package static let columns: SQL = """
    m.id, m.name, m.email, m.phone, m.zone AS timezone, m.language AS locale, m.role, m.tier,
    m.status, (SELECT id FROM pacer_members WHERE key = m.coach) AS coach, m.joined_at,
    m.suspended_at
    """
}

/// A feature's part of a member's report.
package struct ReportSection: Sendable {
  fileprivate let name: String
  fileprivate let isSharedWithCoach: Bool
  fileprivate let type: any JSONCodable.Type
  fileprivate let read: @Sendable (SettledMember, Scope) throws -> any JSONCodable

  package init<Part: JSONCodable>(
    _ name: String, sharedWithCoach: Bool = false,
    read: @escaping @Sendable (SettledMember, Scope) throws -> Part
  ) {
    self.name = name
    isSharedWithCoach = sharedWithCoach
    type = Part.self
    self.read = read
  }
}

/// A member, with where they stand in each feature.
package struct MemberReport: JSONValue, Sendable {
  package let profile: MemberProfile
  fileprivate let sections: [(name: String, part: any JSONCodable)]

  package var json: JSON {
    .object(profile.json.fields + sections.map { JSON.Field($0.name, $0.part) })
  }

  package static func schema(with features: FeatureSet) -> Schema {
    let sections: [Schema.Property] = features.reportSections.value.map {
      Schema.Property($0.name, $0.type.schema, isRequired: $0.isSharedWithCoach)
    }
    return .object(name: "MemberReport", MemberProfile.schema.properties + sections)
  }
}

extension Members {
  package func profile(of member: Member) throws -> MemberProfile {
    let profile: MemberProfile? = try db.record(
      "SELECT \(MemberProfile.columns) FROM pacer_members m WHERE key = \(member.key)")
    guard let profile else { throw Self.missing("that key") }
    return profile
  }

  /// A `reader` other than the member is their coach, who sees only what is shared.
  package func report(on member: SettledMember, for reader: MemberKey? = nil) throws -> MemberReport
  {
    let seesAll: Bool = reader == nil || reader == member.key
    let shown: [ReportSection] = scope.app.features.reportSections.value.filter {
      seesAll || $0.isSharedWithCoach
    }
    return MemberReport(
      profile: try profile(of: member),
      sections: try shown.map { ($0.name, try $0.read(member, scope)) })
  }
}
