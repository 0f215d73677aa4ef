import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem

/// The places where a member appears by id, name or address, which no REFERENCES clause leads to.
struct Traces {
  private let member: Member
  private let scope: Scope
  private let addresses: [String]
  private let search: TraceSearch?

  init(of member: Member, narrowedBy search: TraceSearch?, in scope: Scope) {
    self.search = search
    self.member = member
    self.scope = scope
    addresses = [member.email?.description, member.phone?.description].compactMap { $0 }
  }

  private var db: Transaction { scope.db }

  /// Returns the addresses and message ids whose files must go too.
  func remove(from tables: [OwnTable]) throws -> [String] {
    for table in tables { try removeReports(from: table) }
    let subjects: [String] = addresses.map { Claimant(stranger: $0, key: scope.app.key).subject }
    try db.run("DELETE FROM pacer_attempts WHERE subject IN \(list: subjects)")
    try db.run("DELETE FROM pacer_lockouts WHERE subject IN \(list: subjects)")
    try db.run(
      """
      DELETE FROM pacer_suppressions
      WHERE channel IN \(list: Channel.allCases) AND address IN \(list: addresses)
      """)
    try db.run(
      """
      UPDATE pacer_ages SET guardian_email = NULL
      WHERE guardian_email = \(member.email)
      """)
    try redactHistory()
    return try addresses + removeMessages() + redactOthersMessages()
  }

  /// Inbox rows hold whatever the app wrote, in any case and with any spacing.
  private func removeReports(from table: OwnTable) throws {
    guard let named = table.reports(about: member.id) else { return }
    let digits: String? = member.phone.map { String($0.description.dropFirst()) }
    let addressed: [SQL] = table.columns.filter { ["email", "phone", "address"].contains($0.name) }
      .map { column -> SQL in
        let text: SQL = "lower(trim(CAST(\(column.sql) AS TEXT)))"
        let bare: SQL = [" ", "-", "(", ")", "."].reduce(text) {
          (inner: SQL, mark: String) -> SQL in
          "replace(\(inner), \(mark), '')"
        }
        return "\(text) = \(member.email) OR ltrim(\(bare), '+0') = \(digits)"
      }
    try db.run("DELETE FROM \(table.sql) WHERE \(([named] + addressed).joined(by: " OR "))")
  }

  private func removeMessages() throws -> [String] {
    try db.all("DELETE FROM pacer_outbox WHERE member = \(member.key) RETURNING id")
      + db.all(
        """
        DELETE FROM pacer_outbox WHERE \(suspects(in: "pacer_outbox")) AND (
          address IN \(list: addresses) OR channel = 'webhook' AND instr(data, \(field("member"))))
        RETURNING id
        """)
  }

  /// A message that is still to go loses only a value that is the name, so that a namesake's is
  /// not garbled.
  private func redactOthersMessages() throws -> [String] {
    let words: [String] = addresses + [member.name].compactMap { $0?.nonEmpty }
    let rows: [(Int, String, JSON, Bool)] = try db.all(
      """
      SELECT key, id, data, finished_at IS NOT NULL FROM pacer_outbox
      WHERE \(suspects(in: "pacer_outbox")) AND json_valid(data)
      AND (\(mentions(words, in: "data")) OR instr(data, \(field("coach"))))
      """)
    return try rows.compactMap { key, id, data, isFinished in
      let redaction: Redaction = Redaction(words: isFinished ? words : addresses)
      let redacted: JSON = redaction.applied(to: data) { name, value in
        name.hasSuffix("name") && value == member.name
          || name == "coach" && value == member.id.rawValue
      }
      guard redacted != data else { return nil }
      try db.run("UPDATE pacer_outbox SET data = \(redacted) WHERE key = \(key)")
      return id
    }
  }

  /// Names are left alone here: anyone can call themselves "premium", and so edit the record.
  private func redactHistory() throws {
    let texts: [(table: SQL, columns: [SQL], rows: SQL)] = [
      ("pacer_audit", ["subject", "before", "after"], "1"),
      ("pacer_arrivals", ["reason"], "rejected_at IS NOT NULL"),
      ("pacer_runs", ["payload", "result"], "+finished_at IS NOT NULL"),
      ("pacer_run_attempts", ["result", "output"], "1"),
    ]
    let redaction: Redaction = Redaction(words: addresses)
    for (table, columns, rows) in texts {
      for column in columns {
        let found: [(Int, String)] = try db.all(
          """
          SELECT rowid, \(column) FROM \(table)
          WHERE \(suspects(in: table)) AND \(rows) AND \(mentions(addresses, in: column))
          """
        )
        for (row, text) in found {
          try db.run(
            "UPDATE \(table) SET \(column) = \(redaction.applied(to: text)) WHERE rowid = \(row)")
        }
      }
    }
    guard member.role != .member else { return }
    try db.run(
      """
      UPDATE pacer_events SET data = replace(data, \(field("coach")), '"coach":null')
      WHERE \(suspects(in: "pacer_events")) AND instr(data, \(field("coach")))
      """)
  }

  private func suspects(in table: SQL) -> SQL { search?.suspects(in: table) ?? "1" }

  /// The member's id as the value of a JSON field.
  private func field(_ name: String) -> String { "\(name.json.text):\(member.id.json.text)" }

  private func mentions(_ words: [String], in column: SQL) -> SQL {
    let tests: [SQL] = words.map { word -> SQL in
      "instr(\(column), \(TraceSearch.asInJSON(word)))"
    }
    return "(\((tests + ["0"]).joined(by: " OR ")))"
  }
}
