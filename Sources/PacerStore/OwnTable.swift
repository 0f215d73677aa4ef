import PacerSystem

/// One of Pacer's tables, as the file itself describes it. Work that must cover every table starts
/// here, so that a new one cannot be forgotten.
package struct OwnTable: Sendable {
  package struct Column: Sendable, Decodable {
    package let name: String
    package let isBlob: Bool
    package let isRequired: Bool
    /// The table that it REFERENCES.
    package let target: String?

    package var sql: SQL { SQL(name: name) }
  }

  package let name: String
  package let columns: [Column]

  package static let inboxPrefix: String = "pacer_inbox_"

  package var sql: SQL { SQL(name: name) }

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
    try db.records(
      """
      SELECT c.name, c.type = 'BLOB' AS is_blob,
        c."notnull" OR c.pk > 0 AS is_required, f."table" AS target
      FROM pragma_table_info(\(table)) c
        LEFT JOIN pragma_foreign_key_list(\(table)) f ON f."from" = c.name ORDER BY c.cid
      """)
  }
}

extension Transaction {
  /// Makes each table of `source` hold the same here, apart from the tables that are `kept`.
  /// `spared` gives, for a table, the condition on its rows that stay.
  package func replaceTables(
    with source: Transaction, keeping kept: Set<String>, sparing spared: [String: SQL]
  ) throws {
    let all: [OwnTable] = try OwnTable.all(in: source, withTheApps: true, except: kept)
    // The counts in pacer_meta are copied last, once triggers have done with them.
    let tables: [OwnTable] =
      all.filter { $0.name != "pacer_meta" } + all.filter { $0.name == "pacer_meta" }
    for table in tables {
      try run("DELETE FROM \(table.sql) WHERE NOT \(spared[table.name] ?? "0")")
    }
    for table in tables {
      let columns: SQL = table.columns.map(\.sql).joined(by: ", ")
      try source.each("SELECT \(columns) FROM \(table.sql)") { row in
        let values: [SQLValue] = try table.columns.indices.map { try row[$0] }
        try run("REPLACE INTO \(table.sql) (\(columns)) VALUES \(list: values)")
      }
    }
  }
}
