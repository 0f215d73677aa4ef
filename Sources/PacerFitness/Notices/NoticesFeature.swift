import PacerMembers

extension Feature {
  /// How and when members hear from the app.
  static let notices: Feature = .init(
    "Notices", settings: [NoticeSettings.self, LinkSettings.self],
    tables: [
      OwnedTable(
        "pacer_inbox_messages", [.report, .reportedAddress("address")],
        personal: ["address", "subject", "body", "data"]),
      OwnedTable("pacer_push_tokens", personal: ["token"], speaksForOwner: true),
      OwnedTable("pacer_preferences", speaksForOwner: true),
      OwnedTable("pacer_quiet_hours", speaksForOwner: true),
    ],
    inboxes: [FeatureInbox("messages") { try $1.scope($2).messageInbox.apply($0) }],
    events: [EventKind("member.unsubscribed", "Unsubscribed from {kind} messages.")])
}
