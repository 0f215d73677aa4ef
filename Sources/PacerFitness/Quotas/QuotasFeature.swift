import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

extension Feature {
  /// How much of each meter a member has left, and when that starts again.
  static let quotas: Feature = .init(
    "Quotas", settings: [QuotaSettings.self],
    tables: [
      OwnedTable("pacer_inbox_usage", [.report]),
      OwnedTable("pacer_usage_receipts", [.history]) { row in
        ["key": (try row["key"] as PackedText).text, "receipt": try UsageReceipt(row: row)]
      },
      OwnedTable("pacer_quotas"), OwnedTable("pacer_quota_history"),
      OwnedTable("pacer_meter_periods", [.history]),
    ],
    retention: [
      RetentionPolicy("Messages", days: 731, atLeast: 62, table: "pacer_usage_receipts", by: "at"),
      RetentionPolicy(
        "Messages", days: 731, atLeast: 62, table: "pacer_meter_periods", by: "ends_at",
        only: "resets_at IS NULL"),
    ],
    // In this order, no member's added meter is still due when their monthly reset comes.
    rules: [.meterReset, .quotaReset], inboxes: [.usage],
    fields: [
      MemberField(
        "quota_anchor", or: ["anchor"], .text { $0.anchor = try QuotaAnchor(parsing: $1) }),
      MemberField(
        "anchor_day", or: ["quota anchor day"],
        .text { $0.anchorDay = try MemberFields.dayOfMonth($1) }),
    ],
    events: [
      EventKind(
        "quota.reset", job: "quota-reset", oncePerDeadline: true,
        "The quota reset at the end of its period. Messages used: {messages}; calls: {calls}."),
      EventKind("meter.reset", job: "quota-reset", "The {kind} quota reset. Used: {used}."),
      EventKind("quota.refused", "Was refused at the {kind} quota of {limit}."),
      EventKind("quota.warning", "Warned on using {used} of the {kind} quota of {limit}."),
    ],
    notices: [Notice.messageQuotaWarning, Notice.callQuotaWarning, Notice.quotaWarning],
    invariants: Quotas.invariants,
    report: [ReportSection("quota", sharedWithCoach: true) { try $1.quotas.report(on: $0) }],
    summary: { try $2.quotas.summary(of: $0, in: $1) },
    hooks: [
      .on(MemberCreated.self) {
        try $1.quotas.open(for: $0.member, anchor: $0.fields.anchor, day: $0.fields.anchorDay)
      },
      .on(MemberUpdated.self) {
        try $1.quotas.setAnchor($0.fields.anchor, day: $0.fields.anchorDay, for: $0.member.key)
      },
      .answering(WouldUpdateChange.self) { question, scope in
        let (fields, member): (MemberFields, MemberKey) = (question.fields, question.member.key)
        return try fields.anchor.differs(from: scope.quotas.period(of: member).anchor)
          || fields.anchorDay.differs(from: scope.quotas.period(of: member).anchorDay)
      },
      .on(ZoneDataChanged.self) { try $1.quotas.followZoneData(for: $0.member) },
      .on(ZoneDataChanged.self) { try $1.quotas.moveMetersWithZoneData(of: $0.member) },
    ])
}

extension MemberFields {
  private struct AnchorDay { let number: Int }

  package var anchor: QuotaAnchor? {
    get { self[QuotaAnchor.self] }
    set { self[QuotaAnchor.self] = newValue }
  }

  package var anchorDay: Int? {
    get { self[AnchorDay.self]?.number }
    set { self[AnchorDay.self] = newValue.map(AnchorDay.init) }
  }
}
