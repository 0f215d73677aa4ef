import PacerStore
import PacerSystem
import PacerTime

extension JobCatalog {
  package var rules: [RowRule] { jobs.filter(\.isRunnable).compactMap(\.rule) }

  /// For a new store, whose rules begin with it.
  package func beginRules(in db: Transaction) throws {
    for rule in rules { _ = try db.ruleStates.begin(rule.job) }
  }

  /// The failure names the line that the store does not suit.
  func bind(_ rule: RowRule, at now: Instant? = nil, in db: Transaction) throws
    -> Result<BoundRule, Failure>
  {
    do {
      return .success(try BoundRule(rule, host: services.ruleHost, at: now, in: db))
    } catch let failure as Failure where !failure.isPassing {
      return .failure(failure)
    }
  }

  /// Reads in short transactions, so as not to keep the write-ahead log from being emptied.
  func eachKey(
    of rule: RowRule, on store: Store, at now: Instant? = nil, phases: [RuleState.ScanPhase],
    _ visit: (SQLValue, BoundRule) throws -> Void
  ) throws {
    var place: RuleState.ScanPlace? = .init()
    while place.map({ phases.contains($0.phase) }) == true {
      try store.read { db in
        let bound: BoundRule = try bind(rule, at: now, in: db).get()
        let stopwatch = Stopwatch()
        while let here = place, phases.contains(here.phase), stopwatch.elapsed < .milliseconds(100)
        {
          let window: ScanWindow = try bound.window(at: here)
          for key in window.keys { try visit(key, bound) }
          place = window.next
        }
      }
    }
  }

  /// Nil if the rule was never loaded.
  func deadlines(of job: JobName, in db: Transaction) throws -> RowDeadlines? {
    try db.ruleStates.get(job).map { RowDeadlines(rule: $0.key, db: db) }
  }

  /// Rules that the store does not suit, and deadlines that wait for a file.
  func stuckRules(in db: Transaction) throws -> [StuckWork] {
    let unfit: [StuckWork] = try rules.compactMap { rule in
      guard case .failure(let fault) = try bind(rule, in: db) else { return nil }
      return StuckWork(
        .rule, count: 1, "\(rule.job) waits: \(fault.cause)",
        remedy: [fault.remedy, "It goes on once the file or the table is mended."].compactMap { $0 }
          .joined(separator: " "))
    }
    return try unfit
      + db.ruleStates.all().compactMap { name, state in
        guard !state.isAbsent, self[name]?.fault != nil || self[name] == nil,
          case let count = try RowDeadlines(rule: state.key, db: db).countDue(), count > 0
        else { return nil }
        return self[name]?.stuck(count: count, of: "deadline")
          ?? StuckWork(
            .unknownJob, count: count, "\(name) has \(count.counting("row")) due, but no job file",
            remedy: "Check --jobs, and put \(name).job back.")
      }
  }
}

extension RetentionPolicy {
  /// That a row fired for a value that it no longer has.
  static let formerValues: RetentionPolicy = .init(
    "RuleFirings", days: 397, table: "pacer_rule_deadlines", by: "left_at")
}
