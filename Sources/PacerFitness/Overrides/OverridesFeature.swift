import PacerMembers

extension Feature {
  /// What admins grant to single members for a while.
  static let overrides: Feature = .init(
    "Overrides", tables: [OwnedTable("pacer_overrides")], rules: [.overrideExpiry],
    events: [
      EventKind("override.expired", job: "override-expiry", "The grant of {kind} ended."),
      EventKind("override.granted", "Staff granted {kind} until {expires_at}."),
    ],
    report: [ReportSection("overrides") { try $1.overrides.all(of: $0.key) }])
}
