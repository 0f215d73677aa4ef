import PacerStore
import PacerSystem
import PacerTime

extension TableTriggers {
  /// Those that note the keys of a rule's changed rows.
  init(of definition: RowRule, _ rule: RuleKey, on table: RuleTable) {
    self.init(ofRule: rule.rawValue)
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
        let name: String = "\(index)_\(role ?? change.text.lowercased())"
        self.add(name, after: change, of: columns, on: feed.table, body)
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
}
