import PacerStore
import PacerSystem
import PacerTime

/// Compares one rule's table with its deadlines.
package struct RuleAudit {
  package private(set) var fault: Failure?
  /// Whether a migration has taken its triggers, and no scheduler has put them back yet.
  package private(set) var lacksTriggers: Bool = false
  /// The rows whose deadline is missing, wrong or left over, and the first few by name.
  package private(set) var count: Int = 0
  package private(set) var examples: [String] = []

  private static let mostExamples: Int = 5

  /// A row with a change that waits its turn is in order.
  package init(of rule: RowRule, in catalog: JobCatalog, on store: Store) throws {
    try store.read { db in
      switch try catalog.bind(rule, in: db) {
      case .failure(let failure): fault = failure
      case .success(let bound):
        lacksTriggers = try bound.state.edition != nil && !bound.triggers.areInPlace(in: db)
      }
    }
    guard fault == nil else { return }
    try catalog.eachKey(of: rule, on: store, phases: [.rows, .deadlines]) { key, bound in
      guard try !bound.damage(to: key).isEmpty else { return }
      count += 1
      if examples.count < Self.mostExamples { examples.append(bound.table.name(of: key)) }
    }
  }

  /// Loads the rule if need be, and reconciles its deadlines in paced batches. It fires nothing.
  /// Returns how many rows it mended, with the triggers as one.
  package static func repair(
    _ rule: RowRule, in catalog: JobCatalog, on store: Store, by actor: Actor
  ) throws -> Int {
    let before = try RuleAudit(of: rule, in: catalog, on: store)
    let count: Int = before.count + (before.lacksTriggers ? 1 : 0)
    guard count > 0 else { return 0 }
    try store.write { db in
      _ = try db.ruleStates.begin(rule.job)
      let bound: BoundRule = try catalog.bind(rule, in: db).get()
      try bound.load(edition: rule.editionInUse())
      try db.ruleStates.save(bound.state)
      try db.audit.record("verify.repair", on: rule.job.rawValue, by: actor, after: ["rows": count])
    }
    let host: any RuleHost = catalog.services.ruleHost
    var table = TableWatch(rule, views: host.views)
    while try store.write({ db in
      let bound = try BoundRule(
        rule, on: table.current(in: db).get(), state: db.ruleStates.begin(rule.job), host: host,
        in: db)
      var batch = RuleBatch(bound, firing: nil)
      _ = try batch.work(startingWith: .scan)
      return bound.state.scan != nil
    }) {
      store.leaveLongGapIfDue()
    }
    return count
  }
}

extension BoundRule {
  /// Not a correction that only brings the bookkeeping up to date.
  fileprivate func damage(to key: SQLValue) throws -> [Correction] {
    try corrections(for: key, row(key, isJudged: false), on: look).filter { correction in
      switch correction {
      case .save(let new, let old):
        new.dueAt != old?.dueAt || new.dueAt != nil && new.subject != old?.subject
      case .remove(let old): old.dueAt != nil || old.isAside
      case .setAside: true
      }
    }.filter { _ in try !changes.contains(key) }
  }
}
