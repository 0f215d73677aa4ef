import PacerStore
import PacerSystem
import PacerTime

/// Counts the rows that change in a throwaway copy, and keeps the first few as they were before and
/// after. It works by triggers, so it sees any job's changes, in the app's tables too.
package enum ChangeWatch {
  package enum Change: String, Choice, Storable {
    case insert, update, delete

    package static let noun: String = "change"
  }

  /// What a kind of change did to one table.
  package struct TableChange: Record {
    package struct RowChange: Record {
      package let before: JSON
      package let after: JSON
    }

    package let table: String
    package let change: Change
    package let rows: Int
    package let sample: [RowChange]
  }

  private static let sampleSize: SQL = "3"
  /// SQLite's functions take at most 127 arguments.
  private static let mostColumns: Int = 60
  /// The engine's own records, which a dry run reports in better ways.
  private static let unwatched: [String] = [
    "pacer_meta", "pacer_run", "pacer_job", "pacer_events", "pacer_outbox", "pacer_audit",
    "pacer_arrivals", "pacer_subscribers", "pacer_rule",
  ]

  /// A link to the table of `subjects` is shown as their public id.
  package static func begin(
    in db: Transaction, subjects: String, sensitivity: (OwnTable) -> Sensitivity
  ) throws {
    let tables: [OwnTable] = try OwnTable.all(in: db, withTheApps: true)
    try db.run("CREATE TABLE pacer_watch (id INTEGER PRIMARY KEY, name, change, rows)")
    try db.run("CREATE TABLE pacer_watch_samples (watch, before, after)")
    for table in tables where !unwatched.contains(where: table.name.hasPrefix) {
      func image(_ row: SQL) -> SQL {
        object(row, of: table, sensitivity(table), subjects: subjects)
      }
      let (old, new): (SQL, SQL) = (image("old"), image("new"))
      for change in Change.allCases {
        try watch(
          table, for: change, before: change == .insert ? "NULL" : old,
          after: change == .delete ? "NULL" : new, in: db)
      }
    }
  }

  /// One for each table and kind of change that there was.
  package static func findings(in db: Transaction) throws -> [TableChange] {
    try db.all("SELECT * FROM pacer_watch WHERE rows > 0 ORDER BY id") { row in
      let (id, table): (Int, String) = (try row["id"], try row["name"])
      let pairs: [(JSON, JSON)] = try db.all(
        "SELECT before, after FROM pacer_watch_samples WHERE watch = \(id) ORDER BY rowid")
      return TableChange(
        table: table, change: try row["change"], rows: try row["rows"],
        sample: pairs.map {
          .init(before: readable($0, from: table), after: readable($1, from: table))
        })
    }
  }

  private static func watch(
    _ table: OwnTable, for change: Change, before: SQL, after: SQL, in db: Transaction
  ) throws {
    let key: Key<ChangeWatch> = try db.insert(
      "INSERT INTO pacer_watch (name, change, rows) VALUES (\(table.name), \(change), 0)")
    // A trigger takes no parameters.
    let id = SQL(trusted: key.description)
    try db.run(
      """
      CREATE TRIGGER pacer_watch_\(id) AFTER \(SQL(trusted: change.rawValue)) ON \(table.sql) BEGIN
        UPDATE pacer_watch SET rows = rows + 1 WHERE id = \(id);
        INSERT INTO pacer_watch_samples
        SELECT id, \(before), \(after) FROM pacer_watch WHERE id = \(id) AND rows <= \(sampleSize);
      END
      """)
  }

  private static func object(_ row: SQL, of table: OwnTable, _ care: Sensitivity, subjects: String)
    -> SQL
  {
    let shown: [OwnTable.Column] = table.columns.filter { !care.hides($0) }
    let pairs: [SQL] = shown.prefix(mostColumns).map { column in
      let name = SQL(literal: column.name)
      let value: SQL = "\(row).\(column.sql)"
      if care.personal.contains(column.name) {
        return "\(name), iif(\(value) IS NULL, NULL, '(personal)')"
      }
      if column.target == subjects {
        return "\(name), (SELECT id FROM pacer_subjects WHERE key = \(value))"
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
