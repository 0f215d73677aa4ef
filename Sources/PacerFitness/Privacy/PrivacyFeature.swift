import PacerDelivery
import PacerEngine
import PacerMembers
import PacerSystem
import PacerTime

extension Feature {
  /// Deleting a member, purging their data, and giving them a copy of it.
  static let privacy: Feature = .init(
    "Privacy", settings: [PrivacySettings.self], tables: [OwnedTable("pacer_deletions", [])],
    rules: [.accountPurge],
    jobs: [
      { app, delivery in
        BuiltInJob(
          AccountPurge.name,
          .activity { PurgeSweep(of: app, mail: MailFolder(delivery.folder), in: $0) })
      }
    ],
    events: [
      EventKind("account.deleted", "The account was deleted. Its data is purged at {purge_at}."),
      EventKind("account.purged", job: "account-purge", "A deleted account's data was removed."),
      EventKind("account.undeleted", "The deletion was undone."),
    ],
    hooks: [
      .answering(MemberActionAsked.self) { asked, scope in
        guard asked.action == "delete" else { return false }
        try scope.privacy.delete(asked.member)
        return true
      }
    ])
}

struct PrivacySettings: SectionSettings {
  let purgeAfter: Span

  static let section: String = "Privacy"

  init(_ section: SettingsSection) throws {
    purgeAfter = try section.value("PurgeAfter", default: .days(7), in: .minutes(1)...(.days(90)))
  }
}

extension FitnessSettings {
  var privacy: PrivacySettings { self[PrivacySettings.self] }
}
