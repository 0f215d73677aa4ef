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
      if subject == nil, try settleTogether(rule, &settled, upTo: limit, in: scope) {
        return settled
      }
      let due: [Deadline] = try rule.deadlines.due(limit: limit - settled, subject: subject, in: db)
      var behind: Set<SubjectKey> = try subjects(behindWith: due, of: rule, in: db)
      for deadline in due {
        // Settling one of a subject's deadlines may set another, ahead of their next one here.
        if rule.rank != nil, let subject = deadline.subject, !behind.insert(subject).inserted {
          settled += try rulebook.settle(subject, through: rule, at: deadline.dueAt, in: scope)
        } else {
          settled += try rulebook.settle(first: deadline, of: rule, in: scope)
        }
        // Rows differ too much in cost for a count alone to bound the time that the lock is held.
        guard db.hasTimeLeft else { return settled }
      }
    }
    return settled
  }

  /// Those who must go by their own agenda. For a single row, that is also the quickest way.
  private func subjects(behindWith due: [Deadline], of rule: Rule<Scope>, in db: Transaction) throws
    -> Set<SubjectKey>
  {
    let all: [SubjectKey] = due.compactMap(\.subject)
    guard all.count > 1, let last = due.last else { return Set(all) }
    return try rulebook.subjects(
      among: "SELECT value AS member FROM \(table: all)", withWorkBefore: rule, at: last.dueAt,
      in: db)
  }

  /// Gives the rule the rows that share the first due time, once the subjects with earlier work
  /// have gone by their own agenda. Returns whether that is all for this batch.
  private func settleTogether(
    _ rule: Rule<Scope>, _ settled: inout Int, upTo limit: Int, in scope: Scope
  ) throws -> Bool {
    let (db, column): (Transaction, DeadlineColumn) = (scope.db, rule.deadlines)
    guard let together = rule.settleTogether,
      let range = try column.firstRange(limit: limit - settled, in: db)
    else { return false }
    let behind: Set<SubjectKey> = try rulebook.subjects(
      among: "SELECT member \(column.rows(in: range))", withWorkBefore: rule, at: range.dueAt,
      in: db)
    for subject in behind.sorted() {
      settled += try rulebook.settle(subject, through: rule, at: range.dueAt, in: scope)
      guard db.hasTimeLeft else { return true }
    }
    guard try !db.setAside.contains(range, in: column) else { return settled >= limit }
    let count: Int = try db.count("SELECT count(*) \(column.rows(in: range))")
    switch try db.isolating({ try together(range, scope.settling(at: range.dueAt)) }) {
    case .success:
      settled += count
      return true
    case .failure(let error):
      db.log.debug("settling one by one to find a bad row", ["job": name, "error": "\(error)"])
      return settled >= limit
    }
  }
}
