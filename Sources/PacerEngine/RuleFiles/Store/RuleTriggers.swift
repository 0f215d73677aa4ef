import PacerStore
import PacerSystem
import PacerTime

/// The triggers by which a rule hears of changes. They read no column of the app's but the key, so
/// that they never stand in the way of its migrations.
package struct RuleTriggers {
  private let rule: RuleKey
  /// By name.
  private var statements: [String: String] = [:]

  private static let prefix: String = "pacer_rule_"
  /// A repeat counts from when its row came, which only the app's own connection can tell.
  private static let now: SQL = """
    coalesce((SELECT value FROM pacer_meta WHERE key = 'fake_now'), \
    CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER))
    """

  init(of definition: RowRule, _ rule: RuleKey, on table: RuleTable) {
    self.rule = rule
    let id = SQL(trusted: rule.description)
    let own = RuleView.Feed(table.shape.name) { [key = table.key] in "\($0).\(key)" }
    for (index, feed) in (table.view?.feeds ?? [own]).enumerated() {
      func note(_ row: SQL, if condition: SQL? = nil) -> SQL {
        let tests: [SQL?] = [
          "\(feed.key(row)) IS NOT NULL", condition, definition.eventTypes(of: "\(row).type"),
        ]
        return """
          INSERT INTO pacer_rule_changes SELECT \(id), \(feed.key(row)), \
          \(definition.timing.repeats ? Self.now : "NULL"), \
          (SELECT value FROM pacer_meta WHERE key = 'rule_chain') \
          WHERE \(tests.compactMap { $0 }.joined(by: " AND ")) ON CONFLICT DO NOTHING;
          """
      }
      func add(_ change: SQL, as role: String? = nil, of columns: [SQL]? = nil, _ body: SQL) {
        let event: SQL = columns.map { "\(change) OF \($0.joined(by: ", "))" } ?? change
        let name: String = "\(Self.prefix)\(rule)_\(index)_\(role ?? change.text.lowercased())"
        let trigger: SQL = """
          CREATE TRIGGER \(SQL(trusted: name)) AFTER \(event) ON \(SQL(name: feed.table)) \
          BEGIN \(body) END
          """
        statements[name] = trigger.text
      }
      // A purge has taken the deadlines by then, and must not leave the member's id behind here.
      let isKnown: SQL = """
        EXISTS (SELECT 1 FROM pacer_rule_deadlines WHERE rule = \(id) AND key = \(feed.key("old")))
        """
      add("INSERT", note("new"))
      add("DELETE", note("old", if: table.view.map { _ in isKnown }))
      guard !table.isEvents else { continue }
      add("UPDATE", of: table.watchedColumns, note("new"))
      guard table.view == nil else { continue }
      add(
        "UPDATE", as: "rekey", of: table.keyNames,
        note("old", if: "old.\(table.key) IS NOT new.\(table.key) COLLATE BINARY"))
    }
  }

  /// Whether it is the name of any rule's trigger.
  package static func includes(_ name: String) -> Bool {
    name.hasPrefix(prefix) && name.utf8.dropFirst(prefix.utf8.count).first?.isDigit == true
  }

  /// False once a migration has dropped them, or renamed their table from under them.
  func areInPlace(in db: Transaction) throws -> Bool {
    try Self.stored(of: rule, in: db) == statements
  }

  func install(in db: Transaction) throws {
    try Self.drop(of: rule, in: db)
    for statement in statements.values.sorted() { try db.run(SQL(trusted: statement)) }
  }

  static func drop(of rule: RuleKey, in db: Transaction) throws {
    for name in try stored(of: rule, in: db).keys.sorted() {
      try db.run("DROP TRIGGER \(SQL(name: name))")
    }
  }

  private static func stored(of rule: RuleKey, in db: Transaction) throws -> [String: String] {
    let pattern: String = "\(prefix)\(rule)_*"
    let rows: [(String, String)] = try db.all(
      "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' AND name GLOB \(pattern)")
    return Dictionary(uniqueKeysWithValues: rows)
  }
}
