import PacerEngine
import PacerStore
import PacerSystem

/// Removes a deleted member from every table, once the grace period is over.
struct AccountPurge: Rule {
  static let name: JobName = "account-purge"

  let job: JobName = Self.name
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_deletions", column: "purge_at")
  let rank: Int? = nil
  let explanation: String =
    "All personal data is removed, since the grace period after deletion ends."
  /// What was found of the member whose turn it is.
  var search: TraceSearch?

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let key: MemberKey = MemberKey(rawValue: deadline.item)
    let tables: [OwnTable] = try OwnTable.all(in: scope.db)
    let traces: [String] = try Traces(of: scope.members.get(key), narrowedBy: search, in: scope)
      .remove(from: tables)
    for table in tables where table.name == OwnTable.members {
      try delete(from: table, where: "key = \(key)", among: tables, in: scope.db)
    }
    let leftovers: JSON = traces.map { scope.privacy.digest(of: $0).hex }.json
    try scope.db.run(
      """
      UPDATE pacer_deletions SET purge_at = NULL, purged_at = \(scope.db.now),
        leftovers = \(leftovers)
      WHERE member = \(key)
      """)
    try scope.db.events.record(
      "account.purged", member: nil, dueAt: deadline.dueAt,
      ["reference": scope.privacy.reference(of: key)])
  }

  /// Follows each REFERENCES clause: a row that belongs to what is deleted, or cannot do without
  /// it, goes too. Any other row is unlinked.
  private func delete(
    from table: OwnTable, where condition: SQL, among tables: [OwnTable], in db: Transaction
  ) throws {
    guard try db.exists("SELECT 1 FROM \(table.sql) WHERE \(condition)") else { return }
    let key: SQL = table.columns.first(where: \.isKey)?.sql ?? "rowid"
    for other in tables {
      for column in other.columns where column.target == table.name {
        let linked: SQL = "\(column.sql) IN (SELECT \(key) FROM \(table.sql) WHERE \(condition))"
        if column.isRequired || column.name == "member" {
          try delete(from: other, where: linked, among: tables, in: db)
        } else {
          try db.run("UPDATE \(other.sql) SET \(column.sql) = NULL WHERE \(linked)")
        }
      }
    }
    try db.run("DELETE FROM \(table.sql) WHERE \(condition)")
  }
}
