import PacerStore
import PacerSystem
import PacerTime

/// Counts the rows that change in a throwaway copy, and keeps the first few as they were before and
/// after. It works by triggers, so it sees any job's changes, in the app's tables too.
package enum ChangeWatch {
  private enum Change: String, CaseIterable, Storable {
    case insert, update, delete
  }

  private static let sampleSize: SQL = "3"
  /// SQLite's functions take at most 127 arguments.
  private static let mostColumns: Int = 60
  /// The engine's own records, which a dry run reports in better ways.
  private static let unwatched: [String] = [
    "pacer_meta", "pacer_run", "pacer_jobs", "pacer_events", "pacer_outbox", "pacer_audit",
    "pacer_arrivals", "pacer_subscribers",
  ]

  package static func begin(in db: Transaction, sensitivity: (OwnTable) -> Sensitivity) throws {
    let tables: [OwnTable] = try OwnTable.all(in: db, withTheApps: true)
    try db.run("CREATE TABLE pacer_watch (id INTEGER PRIMARY KEY, name, change, rows)")
    try db.run("CREATE TABLE pacer_watch_samples (watch, before, after)")
    for table in tables where !unwatched.contains(where: table.name.hasPrefix) {
      for change in Change.allCases { try watch(table, sensitivity(table), for: change, in: db) }
    }
  }

  /// For each table and kind of change: `table`, `change`, `rows` and a `sample`.
  package static func findings(in db: Transaction) throws -> [JSON] {
    let watches: [(Int, String, Change, Int)] = try db.all(
      "SELECT id, name, change, rows FROM pacer_watch WHERE rows > 0 ORDER BY id")
    return try watches.map { id, table, change, rows in
      let pairs: [(JSON, JSON)] = try db.all(
        "SELECT before, after FROM pacer_watch_samples WHERE watch = \(id) ORDER BY rowid")
      let sample: [JSON] = pairs.map {
        ["before": readable($0, from: table), "after": readable($1, from: table)]
      }
      return ["table": table, "change": change.rawValue, "rows": rows, "sample": sample]
    }
  }

  private static func watch(
    _ table: OwnTable, _ care: Sensitivity, for change: Change, in db: Transaction
  ) throws {
    let key: Key<ChangeWatch> = try db.insert(
      "INSERT INTO pacer_watch (name, change, rows) VALUES (\(table.name), \(change), 0)")
    // A trigger takes no parameters.
    let id: SQL = SQL(trusted: key.description)
    try db.run(
      """
      CREATE TRIGGER pacer_watch_\(id) AFTER \(SQL(trusted: change.rawValue)) ON \(table.sql) BEGIN
        UPDATE pacer_watch SET rows = rows + 1 WHERE id = \(id);
        INSERT INTO pacer_watch_samples
        SELECT id, \(change == .insert ? "NULL" : object("old", of: table, care)),
          \(change == .delete ? "NULL" : object("new", of: table, care))
        FROM pacer_watch WHERE id = \(id) AND rows <= \(sampleSize);
      END
      """)
  }

  private static func object(_ row: SQL, of table: OwnTable, _ care: Sensitivity) -> SQL {
    let shown: [OwnTable.Column] = table.columns.filter { !care.hides($0) }
    let pairs: [SQL] = shown.prefix(mostColumns).map { column in
      let name: SQL = SQL(trusted: "'\(column.name.replacing("'", with: "''"))'")
      let value: SQL = "\(row).\(column.sql)"
      if care.personal.contains(column.name) {
        return "\(name), iif(\(value) IS NULL, NULL, '(personal)')"
      }
      if column.target == "pacer_members" {
        return "\(name), (SELECT id FROM pacer_members WHERE key = \(value))"
      }
      return """
        \(name), CASE typeof(\(value)) WHEN 'blob' THEN '(bytes)'
          WHEN 'text' THEN substr(\(value), 1, 200) ELSE \(value) END
        """
    }
    return "json_object(\(pairs.joined(by: ", ")))"
  }

  private static func readable(_ row: JSON, from table: String) -> JSON {
    guard row != .null, table.hasPrefix("pacer_") else { return row }
    return .object(
      row.fields.map { field in
        guard Row.namesTime(field.name), let time = field.value.int else { return field }
        return JSON.Field(field.name, Instant(milliseconds: Int64(time)))
      })
  }
}
