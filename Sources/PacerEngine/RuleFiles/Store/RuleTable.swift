import PacerStore
import PacerSystem
import PacerTime

/// A rule's table as the store has it now, and the queries that read its rows.
final class RuleTable: Sendable {
  /// What comes before the colon in `TABLE:KEY`.
  let label: String
  let shape: TableShape
  /// Nil for one of the app's tables.
  let view: RuleView?
  /// The table and column, and the key, that tell one firing from another.
  let source: String
  let keying: String
  /// Whether the product moves the rule's column on as soon as its time comes.
  let isRolling: Bool
  let from: SQL
  let key: SQL
  let member: SQL?
  /// The columns on which a deadline depends. Nil if that cannot be told.
  let watchedColumns: [SQL]?
  /// True of every row that can have a deadline.
  let isCandidate: SQL
  /// Each takes the time and a key.
  let readingCondition: SQL
  let readingWithoutCondition: SQL
  private let wholeRow: SQL

  static let eventsLabel: String = "events"
  /// A longer BLOB, such as an image, is given as null.
  private static let longestBlob: SQL = "256"

  /// Throws, naming the line of the rule's file, if the store does not have what the rule needs.
  init(of rule: RowRule, views: [RuleView], in db: Transaction) throws {
    let (shape, view): (TableShape, RuleView?) = try rule.findTable(among: views, in: db)
    func column(_ name: String?, _ key: String) throws -> TableShape.Column? {
      try name.map { name in try rule.blaming(key) { try shape.column(named: name) } }
    }
    let keyColumn: TableShape.Column = try rule.findKey(of: shape, view)
    let due: String? = try column(rule.timing.column, "Due")?.name
    let zone: String? = try column(rule.zone, "Zone")?.name
    member = try column(rule.member ?? view.map { _ in "member" }, "Member")
      .map { SQL(name: $0.name) }
    (self.shape, self.view, key) = (shape, view, SQL(name: keyColumn.name))
    isRolling = due != nil && due == view?.rollingColumn
    let named: [String?] = [keyColumn.name, due, zone, rule.member, rule.condition?.text]
    let text: String = named.compactMap { $0?.lowercased() }.joined(separator: " ")
    let read: [TableShape.Column] = shape.columns.filter {
      text.contains($0.name.lowercased()) || $0.name.contains { "\"'`".contains($0) }
    }
    watchedColumns =
      read.contains(where: \.isGenerated) || view != nil
      ? nil : (read.map(\.name) + TableTriggers.rowidNames).map(SQL.init(name:))
    source = "\(shape.name) \(due ?? "")"
    keying = keyColumn.name + (keyColumn.type.lowercased().contains("int") ? " number" : "")
    let isEvent: SQL? = rule.eventFilter
    label = isEvent == nil ? shape.name : Self.eventsLabel
    from = isEvent == nil ? SQL(name: shape.name) : "\(SQL(name: shape.name)) AS event"
    isCandidate = isEvent ?? due.map { "\(SQL(name: $0)) IS NOT NULL" } ?? "1"
    // `:now` comes first, so that it is the first parameter whether or not `Where=` has it.
    let head: SQL = """
      SELECT :now, \(key), \(due.map(SQL.init(name:)) ?? "0"), \(member ?? "NULL"),
        \(zone.map(SQL.init(name:)) ?? "NULL")
      """
    let tail: SQL = "FROM \(from) WHERE \(key) = :key AND \(isEvent ?? "1")"
    readingWithoutCondition = "\(head), 1 \(tail)"
    readingCondition = "\(head), iif(\(rule.condition?.sql ?? "1"), 1, 0) \(tail)"
    let values: [SQL] = shape.columns.map { SQL(name: $0.name) }.map {
      "iif(typeof(\($0)) = 'blob' AND length(\($0)) > \(Self.longestBlob), NULL, \($0))"
    }
    wholeRow = "SELECT \(values.joined(by: ", ")) FROM \(from) WHERE \(key) = ?1"
    try check(rule, in: db)
  }

  /// The names by which an update can change the key. Nil if it follows from other columns.
  var keyNames: [SQL]? {
    watchedColumns.map { _ in [key] + TableTriggers.rowidNames.map(SQL.init(name:)) }
  }
  var isEvents: Bool { view?.name == RuleView.events.name }

  /// As in `carts:7`.
  func name(of key: SQLValue) -> String { "\(label):\(key.json.plainText.clipped(to: 80))" }

  /// Every column, as it is stored. An event's data is unfolded.
  func json(of key: SQLValue, in db: Transaction) throws -> JSON {
    var row: JSON = try db.refusingValues(over: Payload.maximumBytes) {
      try db.first(wholeRow.binding(key)) { row in
        .object(try shape.columns.enumerated().map { JSON.Field($1.name, try row[$0] as SQLValue) })
      } ?? .null
    }
    if isEvents, let data = row["data"].string { row["data"] = try JSON(parsing: data) }
    return row
  }

  /// What a message may use of a row from `json(of:in:)`.
  func values(in row: JSON) -> JSON { isEvents ? row["data"].merging(row) : row }

  private func check(_ rule: RowRule, in db: Transaction) throws {
    // A column may need a collation or a function that only the app has.
    try rule.blaming("Table") { _ = try db.exists(readingWithoutCondition.binding(.null, .null)) }
    if let condition = rule.condition {
      let query: SQL = "SELECT iif(\(condition.sql), 1, 0) FROM \(from)"
      try rule.blaming("Where") {
        try db.check(Script(query.text, enforcingForeignKeys: false), parameters: [":now"])
      }
    }
    if let script = rule.script {
      try rule.blaming("SQL") { try db.check(script, parameters: RowRule.parameters) }
    }
    guard let message = rule.message else { return }
    try rule.blaming("Message") {
      guard member != nil else {
        throw Failure.input("it is for nobody", remedy: "Add Member=, with the member's column.")
      }
      // What an event's data holds is known only once there is one.
      guard !isEvents else { return }
      try message.requireValues(among: shape.columns.map(\.name))
    }
  }
}
