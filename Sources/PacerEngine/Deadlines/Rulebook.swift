import PacerStore
import PacerSystem
import PacerTime

/// Settles each subject's waiting reports, and then their deadlines in order of due time and rank,
/// whoever asks. That is why a job, a late tick and the subject's own request all come to the same
/// result, and leave the same history.
package struct Rulebook<Scope: RuleScope>: Sendable {
  package let rules: [Rule<Scope>]
  /// The rules that a subject's request may settle, in rank order.
  private let ranked: [Rule<Scope>]
  /// Every pending deadline of the subject `?1` up to the time `?2`.
  private let agenda: SQL

  package init(_ rules: [Rule<Scope>]) {
    self.rules = rules
    ranked = rules.filter { $0.rank != nil }.sorted { $0.rank ?? Rank(0) < $1.rank ?? Rank(0) }
    agenda = ranked.enumerated().map { position, rule -> SQL in
      """
      SELECT d.rowid AS item, d.member, d.\(rule.deadlines.column) AS due_at,
        \(SQL(trusted: String(position))) AS position
      \(rule.deadlines.pending) AND d.member = ?1 AND +d.\(rule.deadlines.column) <= ?2
      """
    }.joined(by: " UNION ALL ")
  }

  /// Whether `settle(subject)` would change anything. A read asks this before taking the lock.
  package func hasWorkDue(for subject: SubjectKey, by time: Instant? = nil, in db: Transaction)
    throws -> Bool
  {
    try db.exists(agenda.binding(subject.sqlValue, (time ?? db.now).sqlValue))
      || db.arrivals.hasReport(about: subject)
  }

  /// For a batch that is about to settle `subject`: applies their waiting reports for as long as
  /// the batch has time. If this returns false, leave the subject to a later batch.
  package func isReady(toSettle subject: SubjectKey, in scope: Scope) throws -> Bool {
    guard let last = try scope.db.arrivals.lastReport(about: subject) else { return true }
    return try scope.inbox.catchUp(through: last, mayStop: true, in: scope.db)
  }

  /// Brings one subject up to `time`, and never past the present.
  package func settle(_ subject: SubjectKey, until time: Instant, in scope: Scope) throws {
    let db: Transaction = scope.db
    switch scope.inboxFirst {
    case .here:
      guard let last = try db.arrivals.lastReport(about: subject) else { break }
      _ = try scope.inbox.catchUp(through: last, mayStop: false, in: db)
    case .beforehand(let horizon):
      let last: ArrivalKey? = try db.arrivals.lastReport(about: subject, upTo: horizon)
      try ReportsWaiting.raise(through: last, horizon, in: db)
    case .done: break
    }
    try settle(subject, through: (min(time, db.now), ranked.count), for: nil, in: scope)
  }

  /// Settles a subject's deadlines of one rule and time, after all that come before them. Returns
  /// how many of the rule's job it settled, which the caller is to record; none if the batch ran
  /// out of time first.
  func settle(_ subject: SubjectKey, through rule: Rule<Scope>, at time: Instant, in scope: Scope)
    throws -> Int
  {
    guard let position = position(of: rule), try isReady(toSettle: subject, in: scope) else {
      return 0
    }
    return try settle(subject, through: (time, position), for: rule.job, in: scope)
  }

  /// Who may have a report, or a deadline of another rule, to settle before one of `rule` at
  /// `time`. `subjects` selects a `member` column. To ask about them all at once costs a fraction
  /// of reading each one's agenda.
  func subjects(
    among subjects: SQL, withWorkBefore rule: Rule<Scope>, at time: Instant, in db: Transaction
  ) throws -> Set<SubjectKey> {
    guard let own = position(of: rule) else { return [] }
    var found: Set<SubjectKey> = []
    if try db.arrivals.firstReport() != nil {
      let all: [SubjectKey?] = try db.all(subjects)
      found.formUnion(try all.compactMap { $0 }.filter(db.arrivals.hasReport))
    }
    for (position, other) in ranked.enumerated() where position != own {
      let end: Instant = time + .milliseconds(position < own ? 1 : 0)
      guard try other.deadlines.earliest(in: db) ?? .latest < end else { continue }
      found.formUnion(try other.deadlines.subjects(among: subjects, dueBefore: end, in: db))
    }
    return found
  }

  /// Settles a deadline that nothing has to come before, if it still stands.
  func settle(first deadline: Deadline, of rule: Rule<Scope>, in scope: Scope) throws -> Int {
    guard try rule.deadlines.has(deadline, in: scope.db) else { return 0 }
    try apply(rule, to: deadline, in: scope)
    return 1
  }

  private func position(of rule: Rule<Scope>) -> Int? {
    ranked.firstIndex { $0.name == rule.name }
  }

  /// Returns how many were the `sweeper`'s own. Any other job gets its credit here.
  @discardableResult
  private func settle(
    _ subject: SubjectKey, through last: (Instant, Int), for sweeper: JobName?, in scope: Scope
  ) throws -> Int {
    var own: Int = 0
    while let next = try first(for: subject, by: last.0, in: scope.db),
      (next.deadline.dueAt, next.position) <= last
    {
      let rule: Rule<Scope> = ranked[next.position]
      try apply(rule, to: next.deadline, in: scope)
      if rule.job == sweeper {
        own += 1
      } else {
        try scope.db.runs.credit(1, to: rule.job, dueAt: next.deadline.dueAt)
      }
    }
    return own
  }

  private func first(for subject: SubjectKey, by time: Instant, in db: Transaction) throws
    -> (deadline: Deadline, position: Int)?
  {
    // An ORDER BY would set up a sorter for each branch, though few of them have a row.
    let due: [(deadline: Deadline, position: Int)] = try db.all(
      agenda.binding(subject.sqlValue, time.sqlValue)
    ) { row in (try Deadline(row: row), try row["position"]) }
    return due.min {
      ($0.deadline.dueAt, $0.position, $0.deadline.item)
        < ($1.deadline.dueAt, $1.position, $1.deadline.item)
    }
  }

  private func apply(_ rule: Rule<Scope>, to deadline: Deadline, in scope: Scope) throws {
    let column: DeadlineColumn = rule.deadlines
    let outcome: Result<Void, any Error> = try scope.db.isolating {
      try rule.settle(deadline, scope.settling(at: deadline.dueAt))
      if try column.has(deadline, in: scope.db) {
        throw Failure.work("the rule left its deadline in place")
      }
    }
    if case .failure(let error) = outcome {
      try scope.db.setAside.add(deadline, in: column, job: rule.job, reason: "\(error)")
    }
  }

  /// Every deadline of one subject, in the order in which they will settle.
  package func deadlines(of subject: SubjectKey, in db: Transaction) throws -> [ComingDeadline] {
    try (ranked + rules.filter { $0.rank == nil }).flatMap { rule in
      let column: SQL = rule.deadlines.column
      let times: [Instant] = try db.all(
        "SELECT DISTINCT d.\(column) \(rule.deadlines.pending) AND d.member = \(subject)")
      return times.map { ComingDeadline(dueAt: $0, job: rule.job, explanation: rule.explanation) }
    }.sorted { $0.dueAt < $1.dueAt }
  }
}

/// A deadline that is set, with the rule that will settle it.
package struct ComingDeadline: Sendable {
  package let dueAt: Instant
  package let job: JobName
  package let explanation: String
}
