import PacerStore
import PacerSystem
import PacerTime

/// A job whose timetable is in the data. Nobody sets or cancels its timers, so none is ever lost.
package protocol DeadlineJob: Sendable {
  var name: JobName { get }
  /// When the earliest row is due.
  func nextDue(in db: Transaction) throws -> Instant?
  /// Settles about `limit` rows that are due by `db.now`, and returns how many.
  func settle(limit: Int, subject: SubjectKey?, in db: Transaction) throws -> Int
  /// How many rows are due, for monitors.
  func overdue(in db: Transaction) throws -> Int
  /// Whether a subject's own request also settles these rows, so that the deadlines take effect
  /// even while the job is stopped.
  var holdsAnyway: Bool { get }
  /// Whether its rows come a few at a time all day, so that its runs are counted by the minute.
  var isTrickle: Bool { get }
}

extension DeadlineJob {
  package var holdsAnyway: Bool { false }
  package var isTrickle: Bool { false }

  /// A job that cannot count its rows still shows that it is behind.
  package func overdue(in db: Transaction) throws -> Int {
    try nextDue(in: db) ?? .latest <= db.now ? 1 : 0
  }
}

extension Rulebook {
  /// One deadline job for each job name among the rules.
  package func jobs(scope: @escaping @Sendable (Transaction) -> Scope) -> [any DeadlineJob] {
    Set(rules.map(\.job)).sorted().map { name in
      RuleJob(name: name, rules: rules.filter { $0.job == name }, rulebook: self, scope: scope)
    }
  }
}

private struct RuleJob<Scope: RuleScope>: DeadlineJob {
  let name: JobName
  let rules: [Rule<Scope>]
  let rulebook: Rulebook<Scope>
  let scope: @Sendable (Transaction) -> Scope

  var holdsAnyway: Bool { rules.allSatisfy { $0.rank != nil } }

  func nextDue(in db: Transaction) throws -> Instant? {
    try rules.compactMap { try $0.deadlines.earliest(in: db) }.min()
  }

  func overdue(in db: Transaction) throws -> Int {
    try rules.map(\.deadlines).reduce(0) { total, deadlines in
      try total
        + db.count("SELECT count(*) \(deadlines.pending) AND d.\(deadlines.column) <= \(db.now)")
    }
  }

  func settle(limit: Int, subject: SubjectKey?, in db: Transaction) throws -> Int {
    var settled: Int = 0
    for rule in rules where settled < limit {
      let due: [Deadline] = try rule.deadlines.due(limit: limit - settled, subject: subject, in: db)
      if subject == nil, let count = try settleTogether(due, of: rule, in: db) {
        return settled + count
      }
      for deadline in due {
        settled += try rulebook.settle(deadline, of: rule, in: scope(db))
        // Rows differ too much in cost for a count alone to bound the time that the lock is held.
        guard db.hasTimeLeft else { return settled }
      }
    }
    return settled
  }

  /// Offers the rule the rows that share the first due time, if order cannot matter for them.
  private func settleTogether(_ due: [Deadline], of rule: Rule<Scope>, in db: Transaction)
    throws -> Int?
  {
    let peers: ArraySlice<Deadline> = due.prefix { $0.dueAt == due.first?.dueAt }
    guard let together = rule.settleTogether, peers.count > 1, let first = peers.first,
      let last = peers.last, first.item < last.item
    else { return nil }
    let range = DeadlineRange(dueAt: first.dueAt, items: first.item...last.item)
    func isOrderIrrelevant() throws -> Bool {
      if try rulebook.hasWork(before: rule, at: range.dueAt, in: db) { return false }
      guard try db.arrivals.firstReport() != nil else { return true }
      return try !peers.compactMap(\.subject).contains { try db.arrivals.hasReport(about: $0) }
    }
    guard try !db.setAside.contains(range, in: rule.deadlines), try isOrderIrrelevant() else {
      return nil
    }
    switch try db.isolating({ try together(range, scope(db).settling(at: range.dueAt)) }) {
    case .success(let isDone): return isDone ? peers.count : nil
    case .failure(let error):
      db.log.debug("settling one by one to find a bad row", ["job": name, "error": "\(error)"])
      return nil
    }
  }
}
