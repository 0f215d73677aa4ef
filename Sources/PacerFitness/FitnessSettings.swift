import PacerSystem

/// The business settings of `pacer.conf`, one section for each feature.
package struct FitnessSettings: Sendable {
  package let members: MemberSettings
  package let quotas: QuotaSettings

  package init(_ settings: Settings) throws {
    members = try MemberSettings(settings.section("Members"))
    quotas = try QuotaSettings(settings.section("Quotas"))
  }
}
