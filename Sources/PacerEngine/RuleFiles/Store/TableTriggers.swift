import PacerStore
import PacerSystem

/// A set of triggers by which Pacer hears of changes. They read no column of the app's but the key,
/// so that they never stand in the way of its migrations.
package struct TableTriggers {
  /// What the name of each starts with.
  private let prefix: String
  /// By name.
  private var statements: [String: String] = [:]

  /// The time of a change, which only the app's own connection can tell.
  package static let now: SQL = """
    coalesce((SELECT value FROM pacer_meta WHERE key = 'fake_now'), \
    CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER))
    """
  /// By these an integer key can be changed too.
  package static let rowidNames: [String] = ["rowid", "oid", "_rowid_"]

  /// The set is a rule's, by its number, or else the one that members follow.
  package init(ofRule rule: Int64?) {
    prefix = rule.map { "pacer_rule_\($0)_" } ?? "pacer_follow_"
  }

  /// Whether it is the name of a trigger of any set.
  package static func includes(_ name: String) -> Bool {
    name.hasPrefix("pacer_follow_")
      || name.hasPrefix("pacer_rule_")
        && name.dropFirst("pacer_rule_".count).first?.isNumber == true
  }

  /// With `columns`, only an update that sets one of them fires it.
  package mutating func add(
    _ role: String, after change: SQL, of columns: [SQL]? = nil, on table: String, _ body: SQL
  ) {
    let event: SQL = columns.map { "\(change) OF \($0.joined(by: ", "))" } ?? change
    let trigger: SQL = """
      CREATE TRIGGER \(SQL(trusted: prefix + role)) AFTER \(event) ON \(SQL(name: table)) \
      BEGIN \(body) END
      """
    statements[prefix + role] = trigger.text
  }

  /// False once a migration has dropped them, or renamed their table from under them.
  package func areInPlace(in db: Transaction) throws -> Bool { try stored(in: db) == statements }

  /// In place of those that the set had. So an empty set takes them away.
  package func install(in db: Transaction) throws {
    for name in try stored(in: db).keys.sorted() { try db.run("DROP TRIGGER \(SQL(name: name))") }
    for statement in statements.values.sorted() { try db.run(SQL(trusted: statement)) }
  }

  private func stored(in db: Transaction) throws -> [String: String] {
    let rows: [(String, String)] = try db.all(
      "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' AND name GLOB \(prefix + "*")")
    return Dictionary(uniqueKeysWithValues: rows)
  }
}
