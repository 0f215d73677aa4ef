import PacerDelivery
import PacerStore

/// The engine and delivery do not know what is personal, so it is said here of their tables.
extension OwnedTable {
  static let ofLowerModules: [OwnedTable] = ofEngine + ofDelivery

  private static let isRejectedTask: SQL = """
    entry IN (SELECT entry FROM pacer_arrivals WHERE inbox = 'tasks' AND rejected_at IS NOT NULL)
    AND typeof(payload) = 'text'
    """

  private static let rulesOnViews: SQL =
    "(SELECT r.id FROM pacer_rules r WHERE r.source GLOB 'pacer_*')"
  /// A rule on one of Pacer's views knows a member's row by their id.
  private static let viewRow: DataLink = .init { "rule IN \(rulesOnViews) AND key = \($0.id)" }

  private static let ofEngine: [OwnedTable] = [
    OwnedTable("pacer_meta", [], secret: ["value"], anonymised: .kept),
    OwnedTable("pacer_jobs", []),
    OwnedTable("pacer_job_health", []),
    OwnedTable("pacer_job_troubles", []),
    OwnedTable("pacer_job_rounds", []),
    OwnedTable("pacer_run_logs", []),
    OwnedTable(
      "pacer_inbox_tasks", DataLink.payloads(in: "payload", where: isRejectedTask),
      personal: ["payload"]
    ),
    OwnedTable("pacer_events", [.history, .coach(in: "data")], personal: ["data"]),
    OwnedTable(
      "pacer_audit",
      [.history, DataLink.key("about").erased(by: "about = NULL, after = NULL").batched],
      personal: ["before", "after"]),
    OwnedTable(
      "pacer_runs",
      DataLink.payloads(in: "payload", where: "+finished_at IS NOT NULL")
        + [DataLink.key("member").batched],
      personal: ["payload", "result"]),
    OwnedTable(
      "pacer_rule_deadlines", [.history, viewRow], personal: ["key", "stranger"],
      anonymised: .kept),
    OwnedTable("pacer_set_aside", personal: ["reason"]),
    OwnedTable("pacer_rule_changes", [viewRow], personal: ["key"], anonymised: .kept),
    OwnedTable(
      "pacer_rules",
      [DataLink { "id IN \(rulesOnViews) AND scan_key = \($0.id)" }.erased(by: "scan_key = NULL")],
      personal: ["scan_key"], anonymised: .changed("scan_key = NULL")),
    // Every backfill is over the members.
    OwnedTable("pacer_backfill_faults", [.key("item")], personal: ["reason"]),
    // A trigger deletes each of these with its inbox row or its run.
    OwnedTable("pacer_arrivals", [], personal: ["reason"], anonymised: .changed("reason = NULL")),
    OwnedTable("pacer_run_attempts", [], personal: ["result", "output"]),
  ]

  private static let ofDelivery: [OwnedTable] = [
    OwnedTable("pacer_subscribers", []),
    OwnedTable("pacer_outbox_outages", []),
    OwnedTable("pacer_paid_sends", []),
    OwnedTable(
      "pacer_outbox",
      [
        .history,
        DataLink.address("address", where: "member IS NULL AND channel != 'webhook'").batched
          .exported,
        .id(
          at: "member", in: "data",
          where: "(channel = 'webhook' OR kind = \(MessageKind.deadLetters.name))"),
        .id(at: "member", in: "data", where: "instr(data, \(DataLink.healthMark.json.text))"),
        DataLink.id(at: "member", in: "data").erased(
          by: "data = json_replace(data, '$.member', NULL)"),
        .coach(in: "data"),
        DataLink.id(at: "data.coach", in: "data").erased(
          by: "data = json_replace(data, '$.data.coach', NULL)"),
      ], personal: ["address", "sent_to", "data", "result"], secret: ["secrets", "had_secrets"]),
    OwnedTable(
      "pacer_mail_files",
      [.history, .address("address", where: "member IS NULL"), DataLink { "about = \($0.id)" }]
        .map { $0.erased(by: "member = NULL, address = NULL, about = NULL").batched },
      personal: ["address"]),
    // A suppression belongs to its address, whichever member's message led to it.
    OwnedTable(
      "pacer_suppressions",
      [
        .address("address", where: "channel IN ('email', 'sms', 'whatsapp')"),
        DataLink.own.erased(by: "member = NULL"),
      ],
      personal: ["address", "reason"]),
    // A trigger deletes each of these with its message.
    OwnedTable("pacer_outbox_attempts", [], personal: ["answer"]),
    OwnedTable("pacer_push_tickets", [], secret: ["secrets"]),
    OwnedTable("pacer_outbox_refusals", [], personal: ["reason", "gist"], secret: ["secrets"]),
  ]
}
