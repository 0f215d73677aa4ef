import PacerStore
import PacerSystem
import PacerTime

/// The rows that one rule has yet to look at again.
struct RowChanges {
  struct Change {
    let key: SQLValue
    /// Known only for a rule that repeats.
    let at: Instant?
    let chain: Chain?

    fileprivate init(row: Row) {
      key = row.value(at: 0)
      at = row.integer(at: 1).map(Instant.init(milliseconds:))
      chain = row.text(at: 2).map(Chain.init(parsing:))
    }
  }

  let rule: RuleKey
  let db: Transaction

  private var all: SQL { "SELECT key, at, chain FROM pacer_rule_changes WHERE rule = \(rule)" }

  func isEmpty() throws -> Bool {
    try !db.exists("SELECT 1 FROM pacer_rule_changes WHERE rule = \(rule)")
  }

  func get(_ key: SQLValue) throws -> Change? {
    try db.first("\(all) AND key = \(key)", as: Change.init)
  }

  func contains(_ key: SQLValue) throws -> Bool { try get(key) != nil }

  /// In the order of their keys.
  func first(_ limit: Int) throws -> [Change] {
    try db.all("\(all) ORDER BY key LIMIT \(limit)", as: Change.init)
  }

  /// Takes out the `count` that `first` gives.
  func removeFirst(_ count: Int) throws {
    guard count > 0 else { return }
    let own: SQL = "FROM pacer_rule_changes WHERE rule = \(rule)"
    // The key stays in SQL, since text that is not UTF-8 would come back as bytes.
    try db.run(
      "DELETE \(own) AND key <= (SELECT key \(own) ORDER BY key LIMIT 1 OFFSET \(count - 1))")
  }
}
