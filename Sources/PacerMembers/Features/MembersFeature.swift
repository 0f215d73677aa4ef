import PacerEngine

extension Feature {
  /// Members and tiers, which come before every feature and call none.
  static let members: Feature = .init(
    "Members", settings: [MemberSettings.self],
    tables: [
      OwnedTable("pacer_tiers", []),
      OwnedTable("pacer_flags", []), OwnedTable("pacer_meters", []), OwnedTable("pacer_refusals"),
      OwnedTable(
        "pacer_inbox_members",
        [.report, .reportedAddress("email"), .reportedAddress("phone"), reportedCoach],
        personal: ["email", "phone", "name", "intake"], secret: ["password_hash"]),
      OwnedTable("pacer_inbox_activity", [.report, reportedCoach]),
      OwnedTable("pacer_former_addresses", personal: ["address"], speaksForOwner: true),
      OwnedTable(
        "pacer_members", [.link("coach"), DataLink.key("key").exported],
        personal: ["email", "phone", "name"],
        anonymised: .changed("name = iif(name IS NULL, NULL, 'Member ' || key)")),
    ],
    inboxes: [
      FeatureInbox("members", apply: MemberInbox.apply),
      FeatureInbox("activity", apply: ActivityInbox.apply),
    ],
    activities: [ActivityKind("seen") { try $1.members.noteActivity(of: $0.member, at: $1.now) }],
    fields: [.id, .email, .phone, .fullName, .timezone, .locale, .tier, .joined, .role, .coach],
    events: [
      EventKind("member.language_lacking", "Pacer lacks the language {given}, and uses {used}."),
      // The engine and delivery record the rest.
      EventKind(.inboxRejected, job: InboxJob.name, "A row of the {inbox} inbox was rejected."),
      EventKind(.jobFailed, "A run of {job} failed for good."),
      EventKind(.jobMissed, "A time of {job} got no run."),
      EventKind(.jobSlow, "A run of {job} is taking longer than {limit}."),
      EventKind(.jobStale, "{job} has not succeeded for {limit}."),
      EventKind(.jobRecovered, "{job} has succeeded again."),
      EventKind(
        "message.cap_reached", job: "outbox", "Paid messages reached their daily cap of {cap}."),
      EventKind(
        "message.dead", job: "outbox", "The {kind} message could not be delivered by {channel}."),
      EventKind("message.sent", job: "outbox", "The {kind} message was sent by {channel}."),
    ],
    invariants: [
      Invariant("tier", "on a tier that is not in the matrix") { _ in
        "NOT EXISTS (SELECT 1 FROM pacer_tiers WHERE tier = m.tier)"
      }
    ])

  private static let reportedCoach: DataLink = DataLink.reported("coach").erased(by: "coach = NULL")
}
