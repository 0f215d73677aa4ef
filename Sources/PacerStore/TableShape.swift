import PacerSystem

/// A table or view of the file, whoever made it.
package struct TableShape: Sendable {
  package struct Column: Sendable, Decodable {
    package let name: String
    package let type: String
    package let isKey: Bool
    package let isGenerated: Bool
  }

  package let name: String
  private let isOrdinaryTable: Bool
  package let columns: [Column]
  /// The columns that are unique on their own.
  package let uniqueColumns: [String]
  /// Changes when the table is altered, or is dropped and made again.
  package let fingerprint: String

  /// Nil if there is none. As in SQL, case does not matter.
  package init?(named wanted: String, in db: Transaction) throws {
    let found: (String, String)? = try db.first(
      """
      SELECT name, rootpage || ' ' || sql FROM sqlite_schema
      WHERE type IN ('table', 'view') AND name = \(wanted) COLLATE NOCASE
      """)
    guard let (name, definition) = found else { return nil }
    self.name = name
    // A view or a virtual table has no page.
    isOrdinaryTable = !definition.hasPrefix("0 ")
    fingerprint = Digest.sha256(definition.bytes).base64
    columns = try db.records(
      """
      SELECT name, type, pk > 0 AS is_key, hidden > 1 AS is_generated
      FROM pragma_table_xinfo(\(name)) WHERE hidden != 1
      """)
    let keys: [Column] = columns.filter(\.isKey)
    uniqueColumns =
      try (keys.count == 1 ? [keys[0].name] : [])
      + db.all(
        """
        SELECT c.name FROM pragma_index_list(\(name)) i, pragma_index_info(i.name) c
        WHERE i."unique" AND NOT i.partial GROUP BY i.name HAVING count(*) = 1 AND c.name NOT NULL
        """)
  }

  package var isTheApps: Bool {
    isOrdinaryTable && !name.hasPrefix("sqlite_") && !name.hasPrefix("pacer_")
  }

  package func column(named wanted: String) throws -> Column {
    guard let column = columns.first(where: { $0.name.lowercased() == wanted.lowercased() }) else {
      throw Failure.unknown("column of \(name.printable)", wanted, among: columns.map(\.name))
    }
    return column
  }

  package static func namesOfTheApps(in db: Transaction) throws -> [String] {
    try db.all(
      """
      SELECT name FROM sqlite_schema
      WHERE type = 'table' AND name NOT GLOB 'pacer_*' AND name NOT GLOB 'sqlite_*' ORDER BY name
      """)
  }
}

extension Transaction {
  /// Changes with every `CREATE`, `ALTER` and `DROP`, by any process.
  package func schemaVersion() throws -> Int { try count("PRAGMA schema_version") }
}
