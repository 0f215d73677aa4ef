import PacerSystem

/// One of Pacer's tables, as the file itself describes it. Work that must cover every table starts
/// here, so that a new one cannot be forgotten.
package struct OwnTable: Sendable {
  package struct Column: Sendable {
    package let name: String
    package let isBlob: Bool
    package let isKey: Bool
    package let isRequired: Bool
    /// The table that it REFERENCES.
    package let target: String?

    package var sql: SQL { identifier(name) }
  }

  package let name: String
  package let columns: [Column]

  package static let inboxPrefix: String = "pacer_inbox_"

  package var sql: SQL { identifier(name) }

  package static func all(
    in db: Transaction, withTheApps: Bool = false, except known: Set<String> = []
  ) throws -> [OwnTable] {
    let names: [String] = try db.all(
      """
      SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'
      AND (name GLOB 'pacer_*' OR \(withTheApps) AND name NOT GLOB 'sqlite_*') ORDER BY name
      """)
    return try names.filter { !known.contains($0) }.map {
      OwnTable(name: $0, columns: try columns(of: $0, in: db))
    }
  }

  private static func columns(of table: String, in db: Transaction) throws -> [Column] {
    try db.all(
      """
      SELECT c.name, c.type = 'BLOB', c.pk > 0, c."notnull" OR c.pk > 0, f."table"
      FROM pragma_table_info(\(table)) c
      LEFT JOIN pragma_foreign_key_list(\(table)) f ON f."from" = c.name ORDER BY c.cid
      """
    ) { (row: Row) throws -> Column in
      Column(
        name: try row[0], isBlob: try row[1], isKey: try row[2], isRequired: try row[3],
        target: try row[4])
    }
  }
}

private func identifier(_ name: String) -> SQL {
  SQL(trusted: "\"\(name.replacing("\"", with: "\"\""))\"")
}
