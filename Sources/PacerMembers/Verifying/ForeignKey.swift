import PacerStore

/// A column that refers to another table. SQLite is not asked to enforce these, for speed.
struct ForeignKey {
  private let table: OwnTable
  private let column: OwnTable.Column
  private let target: OwnTable

  static func all(in db: Transaction) throws -> [ForeignKey] {
    let tables: [OwnTable] = try OwnTable.all(in: db)
    return tables.flatMap { table in
      table.columns.compactMap { column in
        tables.first { $0.name == column.target }.map {
          ForeignKey(table: table, column: column, target: $0)
        }
      }
    }
  }

  var name: String { "\(table.name).\(column.name)" }
  var problem: String { "rows of \(table.name) whose \(column.name) is gone" }

  private var broken: SQL {
    """
    FROM \(table.sql) d WHERE \(column.sql) IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM \(target.sql) t WHERE t.rowid = d.\(column.sql))
    """
  }

  func countBroken(in db: Transaction) throws -> Int { try db.count("SELECT count(*) \(broken)") }

  /// Deletes rows whose target is gone: keys are never reused, so nothing can reach them again. If
  /// the column may be NULL, as in the history, it is cleared and the row stays.
  func mend(limit: Int, in db: Transaction) throws -> Int {
    let change: SQL =
      column.isRequired
      ? "DELETE FROM \(table.sql)" : "UPDATE \(table.sql) SET \(column.sql) = NULL"
    return try db.run(
      "\(change) WHERE \(column.sql) IN (SELECT \(column.sql) \(broken) LIMIT \(limit))")
  }
}
