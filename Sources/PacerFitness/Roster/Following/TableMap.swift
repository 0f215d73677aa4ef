import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// Which column of the app's table of users holds what, and the SQL that follows from that.
package struct TableMap: Record {
  package struct Source: Record {
    package let field: String
    package let columns: [String]
  }

  /// What a trigger writes as the `action` of an inbox row.
  enum Change: String, CaseIterable {
    case changed = "row_changed"
    case deleted = "row_deleted"
  }

  package let table: String
  package let key: String
  package let sources: [Source]
  /// Whether a column that it reads may change with no write to it.
  let readsGenerated: Bool
  let country: String?

  private static let sampleSize: Int = 1000
  private static let longestValue: Int = 10_000

  /// Every column is named through `u`, since SQLite takes an unknown quoted name for a string.
  var from: SQL { "\(SQL(name: table)) u" }
  var keyColumn: SQL { "u.\(SQL(name: key))" }

  var triggers: TableTriggers {
    let key = SQL(name: key)
    func note(_ change: Change, of row: SQL, if condition: SQL = "1") -> SQL {
      """
      INSERT INTO pacer_inbox_members (member, at, action) SELECT \
      iif(typeof(\(row).\(key)) = 'blob', lower(hex(\(row).\(key))), \(row).\(key)), \
      \(TableTriggers.now), \(SQL(literal: change.rawValue)) \
      WHERE \(row).\(key) IS NOT NULL AND \(condition);
      """
    }
    let keyNames: [SQL] = ([self.key] + TableTriggers.rowidNames).map(SQL.init(name:))
    let read: [SQL] = keyNames + sources.flatMap(\.columns).map(SQL.init(name:))
    var triggers = TableTriggers(ofRule: nil)
    triggers.add("insert", after: "INSERT", on: table, note(.changed, of: "new"))
    triggers.add("delete", after: "DELETE", on: table, note(.deleted, of: "old"))
    let rekey: SQL = note(.deleted, of: "old", if: "old.\(key) IS NOT new.\(key) COLLATE BINARY")
    triggers.add(
      "update", after: "UPDATE", of: readsGenerated ? nil : read, on: table,
      "\(rekey) \(note(.changed, of: "new"))")
    return triggers
  }

  /// The values of each source's columns. Nil if no row has the id.
  func row(_ id: String, in db: Transaction) throws -> [[SQLValue]]? {
    try read(sources.flatMap(\.columns), ofRow: id, in: db) { row in
      var index: Int = 0
      return sources.map { source in
        source.columns.map { _ in
          index += 1
          return row.value(at: index)
        }
      }
    }
  }

  func hasRow(_ id: String, in db: Transaction) throws -> Bool {
    try read([], ofRow: id, in: db) { _ in true } ?? false
  }

  /// The `columns` follow the key.
  private func read<Value>(
    _ columns: [String], ofRow id: String, in db: Transaction, as decode: (Row) -> Value
  ) throws -> Value? {
    // A column without a type matches only a value of the kind that it holds.
    let (number, bytes): (Int64?, SQLValue?) = (Int64(id), [UInt8](hex: id).map(SQLValue.blob))
    let values: SQL = ([keyColumn] + columns.map(Self.bounded)).joined(by: ", ")
    var found: Value?
    try db.each("SELECT \(values) FROM \(from) WHERE \(keyColumn) IN (\(id), \(number), \(bytes))")
    {
      if Self.id(of: $0.value(at: 0)) == id { found = decode($0) }
    }
    return found
  }

  static func id(of key: SQLValue) -> String? {
    if case .text(let text) = key { text } else { key.asID }
  }

  /// A longer text is cut to one that no field takes.
  private static func bounded(_ column: String) -> SQL {
    let (value, limit): (SQL, SQL) = ("u.\(SQL(name: column))", SQL(trusted: String(longestValue)))
    return "iif(length(\(value)) > \(limit), substr(\(value), 1, \(limit)), \(value))"
  }
}

extension TableMap {
  /// Works it out from the settings and the table as it is. `warn` hears of columns passed over.
  init(
    _ wish: MemberTableSettings.Wish, of shape: TableShape, in scope: Scope,
    warn: (String) -> Void
  ) throws {
    let features: FeatureSet = scope.app.features
    let names: [String] = shape.columns.map(\.name)
    var choices: ColumnChoices = wish.choices
    // A column that was to be passed over may well have been dropped since.
    choices.ignored.removeAll { title in !names.contains { $0.looselyFolded == title.looselyFolded }
    }
    // Passwords are copied only where the admin, or the column's own name, says so.
    choices.ignored += names.filter {
      features.field(named: $0) == .passwordHash && $0.folded != "passwordhash"
    }
    if !choices.named.contains(where: { features.field(named: $0.field) == .id }) {
      choices.named.append(try .init(parsing: "id=\(Self.usualKey(of: shape))"))
    }
    var columns = try ColumnMap(header: names, choices: choices, among: features)
    let key: String = columns.source(of: .id).map(columns.titles)?.first ?? ""
    guard shape.uniqueColumns.contains(key) else {
      throw Failure.input("\(key.quoted) is not unique", remedy: Self.keyRemedy)
    }
    try columns.dropLookalikes(judgingBy: Self.sample(of: columns, in: shape, scope.db))
    guard columns.source(of: .email) ?? columns.source(of: .phone) != nil else {
      throw Failure.input(
        "\(shape.name.quoted) has no email or phone column",
        remedy: "Say which it is, as in Columns=email=mail.")
    }
    // The key may well be in a column whose name means something else to a list.
    for warning in columns.warnings where !warning.contains(": id is in") { warn(warning) }
    let sources: [Source] = columns.sources.filter { $0.field != .id }.map {
      Source(field: $0.field.name, columns: columns.titles(of: $0))
    }
    let read: [String] = [key] + sources.flatMap(\.columns)
    self.init(
      table: shape.name, key: key, sources: sources,
      readsGenerated: shape.columns.contains { $0.isGenerated && read.contains($0.name) },
      country: wish.country)
    // A column may need a collation or a function that only the app has.
    _ = try row("", in: scope.db)
  }

  /// Throws unless it is one of the app's ordinary tables.
  static func shape(of table: String, in db: Transaction) throws -> TableShape {
    guard let shape = try TableShape(named: table, in: db) else {
      throw Failure.unknown("table", table, among: try TableShape.namesOfTheApps(in: db))
    }
    guard shape.isTheApps else {
      throw Failure.input(
        "members cannot follow \(shape.name.quoted)", remedy: "Name one of the app's own tables.")
    }
    return shape
  }

  private static let keyRemedy: String = "Name a unique column, as in Columns=id=user_no."

  private static func usualKey(of shape: TableShape) throws -> String {
    let primary: [String] = shape.columns.filter(\.isKey).map(\.name)
    guard
      let key = primary.count == 1 ? primary[0] : shape.uniqueColumns.first(where: { $0 == "id" })
    else {
      throw Failure.input(
        "\(shape.name.quoted) has no primary key of one column", remedy: keyRemedy)
    }
    return key
  }

  private static func sample(of columns: ColumnMap, in shape: TableShape, _ db: Transaction) throws
    -> [(Int) -> String]
  {
    let used = Set<Int>(columns.sources.flatMap(\.positions))
    let values: [SQL] = columns.header.enumerated().map { used.contains($0) ? bounded($1) : "NULL" }
    return try db.all(
      "SELECT \(values.joined(by: ", ")) FROM \(SQL(name: shape.name)) u LIMIT \(sampleSize)"
    ) { row in
      let cells: [String] = values.indices.map { row.value(at: $0).asID ?? "" }
      return { cells[$0] }
    }
  }
}
