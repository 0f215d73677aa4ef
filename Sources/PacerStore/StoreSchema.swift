import PacerSystem
import PacerTime

/// All that the migrations make, as a new store in memory has it.
package struct StoreSchema {
  /// A table, index, view or trigger.
  package struct Part: Decodable {
    package let type: String
    package let name: String
    let owner: String
    let sql: String

    /// Tables first, and triggers last.
    static func all(in db: Transaction) throws -> [Part] {
      try db.records(
        """
        SELECT type, name, tbl_name AS owner, sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'
        ORDER BY type != 'table', type = 'trigger', rowid
        """)
    }

    func drop(in db: Transaction) throws {
      try db.run("DROP \(SQL(trusted: type)) IF EXISTS \(SQL(name: name))")
    }
  }

  let parts: [Part]
  private let fresh: Transaction

  package init(_ migrations: Migrations, format: Int? = nil) throws {
    fresh = Transaction(
      connection: try Connection(filename: ":memory:", calling: "memory"), now: .earliest)
    try migrations.apply(to: fresh, upTo: format ?? migrations.latest)
    parts = try Part.all(in: fresh)
  }

  /// Makes any SQLite database a sandbox store. Running it again changes nothing.
  package func script() throws -> String {
    try fresh.set(.isSandbox, to: true)
    let identity: String = try "'\(fresh.get(.identity) ?? "")'"
    return try parts.flatMap { part -> [String] in
      guard let name = part.sql.firstRange(of: "\(part.type.uppercased()) ") else { return [] }
      let creation: String =
        part.sql[..<name.upperBound] + "IF NOT EXISTS " + part.sql[name.upperBound...]
      return try [creation] + (part.type == "table" ? insertions(into: part.name) : [])
    }.map { $0.replacing(identity, with: "lower(hex(randomblob(16)))") + ";" }.joined(
      separator: "\n")
  }

  package func missing(from db: Transaction) throws -> [Part] {
    let present = Set<String>(try Part.all(in: db).map(\.name))
    return parts.filter { !present.contains($0.name) }
  }

  /// Makes again whatever is missing, as a new store has it. A table that has rows stays. With a
  /// `backup`, every table is taken from that instead. Returns the tables that were missing.
  @discardableResult
  func rebuild(in db: Transaction, from backup: Transaction? = nil) throws -> [String] {
    let lost: [String] = try missing(from: db).filter { $0.type == "table" }.map(\.name)
    let own = Set<String>(parts.map(\.name))
    // A scheduler puts its triggers on the app's tables again.
    for part in try Part.all(in: db).reversed()
    where own.contains(part.name) || part.type == "trigger" && part.name.hasPrefix("pacer_") {
      // An ORM's downgrade makes the tables again, empty and with other types.
      let isKept: Bool =
        try part.type == "table" && backup == nil
        && db.exists("SELECT 1 FROM \(SQL(name: part.name))")
      if !isKept { try part.drop(in: db) }
    }
    for part in try missing(from: db) {
      try db.run(SQL(trusted: part.sql))
      if part.type == "table" { try Self.copy(part, from: backup ?? fresh, to: db) }
    }
    return lost
  }

  private func insertions(into table: String) throws -> [String] {
    let columns: [String] = try fresh.all("SELECT name FROM pragma_table_info(\(table))")
    let values: SQL = columns.map { "quote(\(SQL(name: $0)))" as SQL }.joined(by: " || ', ' || ")
    let rows: [String] = try fresh.all("SELECT \(values) FROM \(SQL(name: table))")
    return rows.map { "INSERT OR IGNORE INTO \(table) VALUES (\($0))" }
  }

  /// With each rowid, by which other tables know a row, and the last key that was given out.
  private static func copy(_ table: Part, from source: Transaction, to db: Transaction) throws {
    let names: [String] =
      try (table.sql.contains("WITHOUT ROWID") ? [] : ["rowid"])
      + source.all("SELECT name FROM pragma_table_info(\(table.name))")
    let columns: SQL = names.map(SQL.init(name:)).joined(by: ", ")
    try source.each("SELECT \(columns) FROM \(SQL(name: table.name))") { row in
      let values: [SQLValue] = names.indices.map(row.value(at:))
      try db.run("INSERT INTO \(SQL(name: table.name)) (\(columns)) VALUES \(list: values)")
    }
    guard
      let last: Int = try source.value("SELECT seq FROM sqlite_sequence WHERE name = \(table.name)")
    else { return }
    try db.run("DELETE FROM sqlite_sequence WHERE name = \(table.name)")
    try db.run("INSERT INTO sqlite_sequence VALUES (\(table.name), \(last))")
  }
}

extension Failure {
  /// For a file from which some or all of Pacer's tables have gone.
  package static let droppedTablesRemedy: String =
    "An ORM's migration does that: see docs/orms.md. 'pacer restore BACKUP --pacer-only' brings "
    + "them back and leaves the app's tables as they are. "
    + "'pacer init --repair' makes them anew, empty."
}
