import PacerDelivery
import PacerEngine
import PacerStore

/// For each table, whose its rows are and which columns need care. Export, purge and dry runs all
/// go by this, and none of them searches text.
package enum DataMap {
  struct Table: Sendable {
    let name: String
    let ties: [Tie]
    let sensitivity: Sensitivity
    /// Whether its rows let someone in, steer messages, or state something in the member's name.
    /// They go when an unproved sign-up is claimed.
    let speaksForOwner: Bool

    var sql: SQL { SQL(trusted: name) }

    init(
      _ name: String, _ ties: [Tie] = [.own], personal: [String] = [], secret: [String] = [],
      speaksForOwner: Bool = false
    ) {
      self.name = "pacer_" + name
      self.ties = ties
      sensitivity = Sensitivity(personal: personal, secret: secret)
      self.speaksForOwner = speaksForOwner
    }
  }

  /// In the order of a purge, which ends with the member's own row.
  static let tables: [Table] = impersonal + inboxes + records + training + coaching + accounts

  package static func sensitivity(of table: OwnTable) -> Sensitivity {
    tables.first { $0.name == table.name }?.sensitivity ?? Sensitivity(guessedFor: table)
  }

  /// Also any table of Pacer's that is not declared here, as far as its REFERENCES clauses tell.
  static func all(in db: Transaction) throws -> [Table] {
    try OwnTable.all(in: db, except: Set(tables.map(\.name))).map { table in
      let links: [OwnTable.Column] = table.columns.filter { $0.target == "pacer_members" }
      let ties: [Tie] = links.map { column in
        guard column.name != "member" else { return .own }
        return column.isRequired
          ? .key(column.sql) : Tie.key(column.sql).erased(by: "\(column.sql) = NULL")
      }
      let name: String = String(table.name.trimmingPrefix("pacer_"))
      return Table(name, ties, secret: sensitivity(of: table).secret)
    } + tables
  }

  /// These name nobody, or only by a key or a keyed digest.
  private static let impersonal: [Table] =
    [
      "meta", "jobs", "keys", "tiers", "flags", "subscribers", "outbox_outages", "deletions",
      "security_scans", "suspicions", "paid_sends",
    ].map { Table($0, [], secret: $0 == "meta" ? ["value"] : []) }

  private static let report: Tie = Tie.reported("member").exported
  private static let reportedCoach: Tie = Tie.reported("coach").erased(by: "coach = NULL")
  private static let isRejectedTask: SQL = """
    entry IN (SELECT entry FROM pacer_arrivals WHERE inbox = 'tasks' AND rejected_at IS NOT NULL)
    AND typeof(payload) = 'text'
    """

  private static let inboxes: [Table] = [
    Table(
      "inbox_members",
      [report, .reportedAddress("email"), .reportedAddress("phone"), reportedCoach],
      personal: ["email", "phone", "name", "intake"], secret: ["password_hash"]),
    Table("inbox_usage", [report]),
    Table("inbox_activity", [report, reportedCoach]),
    Table(
      "inbox_messages", [report, .reportedAddress("address")],
      personal: ["address", "subject", "body", "data"]),
    Table("inbox_tasks", Tie.payloads(in: "payload", where: isRejectedTask), personal: ["payload"]),
    // A trigger deletes each with its inbox row.
    Table("arrivals", [], personal: ["reason"]),
  ]

  private static let unwanted: SQL = "member = NULL, address = NULL, about = NULL"

  /// The answer stays, so that repeating its request still adds no second task.
  private static let taskAnswers: [Tie] = Tie.payloads(at: "payload.", in: "answer").map {
    $0.erased(
      by: """
        answer = json_replace(answer, '$.payload', NULL, '$.result', NULL, '$.history', json('[]'))
        """)
  }

  private static let records: [Table] = [
    Table("events", [.history, coach(in: "data")], personal: ["data"]),
    Table(
      "audit", [.history, Tie.key("about").erased(by: "about = NULL, after = NULL").batched],
      personal: ["before", "after"]),
    Table("receipts", [.history, coach(in: "answer")] + taskAnswers, personal: ["answer"]),
    Table(
      "outbox",
      [
        .history,
        Tie.address("address", where: "member IS NULL AND channel != 'webhook'").batched.exported,
        .id(
          at: "member", in: "data",
          where: "(channel = 'webhook' OR kind = \(MessageKind.deadLetters.name))"),
        Tie.id(at: "member", in: "data").erased(by: "data = json_replace(data, '$.member', NULL)"),
        coach(in: "data"),
        Tie.id(at: "data.coach", in: "data")
          .erased(by: "data = json_replace(data, '$.data.coach', NULL)"),
      ], personal: ["address", "data", "result"], secret: ["secrets", "had_secrets"]),
    Table(
      "mail_files",
      [.history, .address("address", where: "member IS NULL"), Tie { "about = \($0.id)" }]
        .map { $0.erased(by: unwanted).batched }, personal: ["address"]),
    // A suppression belongs to its address, whichever member's message led to it.
    Table(
      "suppressions",
      [
        .address("address", where: "channel IN ('email', 'sms', 'whatsapp')"),
        Tie.own.erased(by: "member = NULL"),
      ], personal: ["address", "reason"]),
    Table(
      "runs", Tie.payloads(in: "payload", where: "+finished_at IS NOT NULL"),
      personal: ["payload", "result"]),
    // A trigger deletes each of these with its run or its message.
    Table("run_attempts", [], personal: ["result", "output"]),
    Table("outbox_attempts", [], personal: ["answer"]),
    Table("push_tickets", []),
    Table("set_aside", personal: ["reason"]),
  ]

  /// Made from templates and used by many, so they are in an export but nobody's to purge.
  private static let sharedRoutines: Tie = Tie {
    "key IN (SELECT routine FROM pacer_plans WHERE member = \($0.key))"
  }.exported.kept

  private static let training: [Table] =
    [
      Table("activity_log", [.history], personal: ["data"]),
      Table("usage_receipts", [.history]),
      Table(
        "intakes",
        personal: ["gender", "age", "weight_kg", "height_cm", "injuries", "experience", "goal"]),
      Table("nutrition_plans", [.history], personal: ["note"]),
      Table("coach_plans", personal: ["plan"]),
      Table("routines", [.own, sharedRoutines]),
      Table("reminders", speaksForOwner: true),
    ]
    + [
      "quotas", "quota_history", "overrides", "subscriptions", "nutrition", "plans", "plan_rhythms",
      "plan_requests", "plan_slots", "streaks", "streak_days", "badges", "summaries",
    ].map { Table($0) }

  private static let coaching: [Table] = [
    Table("bookings", [.history, Tie.link("coach").exported]),
    Table("ratings", [.history, .link("coach")], personal: ["stars", "comment"]),
    Table("rating_summaries"),
    Table("rating_prompts", [.history, .link("coach")]),
    Table("chats", [.history, Tie.key("coach").batched]),
    Table("slots", [.history]),
    Table("availability"),
  ]

  private static let accounts: [Table] = [
    Table("attempts", personal: ["client"]),
    Table("lockouts"),
    Table("tokens", personal: ["address"]),
    Table("sessions", personal: ["device", "client"]),
    Table("sign_ins", personal: ["device", "client"], speaksForOwner: true),
    Table("identities", speaksForOwner: true),
    Table("push_tokens", personal: ["token"], speaksForOwner: true),
    Table("preferences", speaksForOwner: true),
    Table("quiet_hours", speaksForOwner: true),
    Table("consents", speaksForOwner: true),
    Table("ages", personal: ["birth_date", "guardian_email"], speaksForOwner: true),
    Table("former_addresses", personal: ["address"], speaksForOwner: true),
    Table("accounts", secret: ["password_hash"]),
    Table(
      "members", [.link("coach"), Tie.key("key").exported], personal: ["email", "phone", "name"]),
  ]

  /// Where Pacer itself has put a coach into someone else's record.
  private static func coach(in column: SQL) -> Tie {
    Tie.id(at: "coach", in: column)
      .erased(by: "\(column) = json_replace(\(column), '$.coach', NULL, '$.coach_name', NULL)")
  }
}
