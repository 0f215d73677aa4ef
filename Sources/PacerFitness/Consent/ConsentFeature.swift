import PacerMembers

extension Feature {
  /// What members have agreed to, and guardians for those who are too young to.
  static let consent: Feature = .init(
    "Consent", settings: [ConsentSettings.self],
    tables: [
      OwnedTable("pacer_consents", speaksForOwner: true),
      OwnedTable("pacer_ages", personal: ["birth_date", "guardian_email"], speaksForOwner: true),
    ],
    rules: [.comingOfAge],
    events: [
      EventKind("account.activated", job: "coming-of-age", "The account became active ({reason})."),
      EventKind(
        "account.deactivated",
        "The account became inactive, since the member is a minor until {of_age_at}."),
      EventKind("consent.recorded", "Consent to {document} {version} was given by the {given_by}."),
    ],
    notices: [Notice.guardianConsent],
    hooks: [
      .on(AccountClaimed.self) { try $1.guardians.activate($0.member, because: "claimed") },
      .on(MemberDeleted.self) { try $1.tokens.void(.guardian, of: $0.member) },
      .on(MemberUndeleted.self) { try $1.guardians.resumeWait(for: $0.member) },
    ])
}
