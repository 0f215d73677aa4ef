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
    let scope: Scope = scope(db)
    for rule in rules where settled < limit {
      let due: [Deadline] = try rule.deadlines.due(limit: limit - settled, subject: subject, in: db)
      // These go by their own agenda. For a single row, that is also the quickest way.
      var behind: Set<SubjectKey> =
        subject != nil || due.count < 2
        ? Set(due.compactMap(\.subject))
        : try rulebook.subjects(withWorkBefore: due, of: rule, in: db)
      if subject == nil, try settleTogether(due, of: rule, but: behind, &settled, in: scope) {
        return settled
      }
      for deadline in due {
        // Settling one of a subject's deadlines may set another, ahead of their next one here.
        let isFirst: Bool = deadline.subject.map { behind.insert($0).inserted } ?? true
        settled +=
          isFirst
          ? try rulebook.settle(first: deadline, of: rule, in: scope)
          : try rulebook.settle(deadline, of: rule, in: scope)
        // Rows differ too much in cost for a count alone to bound the time that the lock is held.
        guard db.hasTimeLeft else { return settled }
      }
    }
    return settled
  }

  /// Gives the rule the rows that share the first due time, once those who are `behind` have been
  /// settled one by one. Returns whether that is the batch's work.
  private func settleTogether(
    _ due: [Deadline], of rule: Rule<Scope>, but behind: Set<SubjectKey>, _ settled: inout Int,
    in scope: Scope
  ) throws -> Bool {
    let db: Transaction = scope.db
    guard let together = rule.settleTogether, let first = due.first,
      case let peers = due.prefix(while: { $0.dueAt == first.dueAt }), let last = peers.last,
      first.item < last.item
    else { return false }
    var left: Int = peers.count
    for deadline in behind.isEmpty ? [] : peers where deadline.subject.map(behind.contains) == true
    {
      settled += try rulebook.settle(deadline, of: rule, in: scope)
      left -= 1
      guard db.hasTimeLeft else { return true }
    }
    let range = DeadlineRange(dueAt: first.dueAt, items: first.item...last.item)
    guard try !db.setAside.contains(range, in: rule.deadlines) else { return false }
    switch try db.isolating({ try together(range, scope.settling(at: range.dueAt)) }) {
    case .success:
      settled += left
      return true
    case .failure(let error):
      db.log.debug("settling one by one to find a bad row", ["job": name, "error": "\(error)"])
      return false
    }
  }
}
