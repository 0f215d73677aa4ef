import PacerStore
import PacerSystem

/// A rule's table, which is looked up again only when the schema has changed.
struct TableWatch {
  private(set) var version: Int = 0
  private let rule: RowRule
  private let views: [RuleView]
  private var table: Result<RuleTable, Failure>?

  init(_ rule: RowRule, views: [RuleView]) {
    self.rule = rule
    self.views = views
  }

  mutating func current(in db: Transaction) throws -> Result<RuleTable, Failure> {
    let latest: Int = try db.schemaVersion()
    if let table, latest == version { return table }
    let found: Result<RuleTable, Failure>
    do {
      found = .success(try RuleTable(of: rule, views: views, in: db))
    } catch let failure as Failure where !failure.isPassing {
      found = .failure(failure)
    }
    (table, version) = (found, latest)
    return found
  }
}
