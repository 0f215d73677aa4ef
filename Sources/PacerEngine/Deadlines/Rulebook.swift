import PacerStore
import PacerSystem
import PacerTime

/// Settles each member's waiting reports, and then their deadlines in order of due time and rank,
/// whoever asks. That is why a job, a late tick and the member's own request all come to the same
/// result, and leave the same history.
package struct Rulebook<Scope: RuleScope>: Sendable {
  package let rules: [any Rule<Scope>]
  /// The rules that a member's request may settle, in rank order.
  private let ranked: [any Rule<Scope>]
  /// Every pending deadline of the member `?1` up to the time `?2`.
  private let agenda: SQL

  package init(_ rules: [any Rule<Scope>]) {
    self.rules = rules
    ranked = rules.filter { $0.rank != nil }.sorted { $0.rank ?? 0 < $1.rank ?? 0 }
    agenda = ranked.enumerated().map { position, rule -> SQL in
      """
      SELECT d.rowid, d.member, d.\(rule.deadlines.column), \(SQL(trusted: String(position)))
      \(rule.deadlines.pending) AND d.member = ?1 AND +d.\(rule.deadlines.column) <= ?2
      """
    }.joined(by: " UNION ALL ")
  }

  /// Whether `settle(member)` would change anything. A read asks this before taking the lock.
  package func hasWorkDue(for member: MemberKey, in db: Transaction) throws -> Bool {
    try db.exists(agenda.binding(member.sqlValue, db.now.sqlValue))
      || db.arrivals.hasReport(about: member)
  }

  /// For a batch that is about to settle `member`: applies their reports for as long as it has
  /// time. If this is false, it should leave the member to a later batch.
  package func isReady(toSettle member: MemberKey, in scope: Scope) throws -> Bool {
    let last: ArrivalKey? = try scope.db.arrivals.lastReport(about: member)
    return try scope.inbox.catchUp(through: last, mayStop: true, in: scope.db)
  }

  /// Brings one member up to `time`, and never past the present.
  package func settle(_ member: MemberKey, until time: Instant, in scope: Scope) throws {
    let db: Transaction = scope.db
    switch scope.inboxFirst {
    case .here:
      let last: ArrivalKey? = try db.arrivals.lastReport(about: member)
      _ = try scope.inbox.catchUp(through: last, mayStop: false, in: db)
    case .beforehand(let horizon):
      let last: ArrivalKey? = try db.arrivals.lastReport(about: member, upTo: horizon)
      try ReportsWaiting.raise(through: last, horizon, in: db)
    case .done: break
    }
    try settle(member, through: (min(time, db.now), ranked.count), for: nil, in: scope)
  }

  /// Settles one deadline, after all that come before it for its member. Returns how many of the
  /// rule's job it settled, which the caller is to record; none if the batch ran out of time first.
  func settle(_ deadline: Deadline, of rule: any Rule<Scope>, in scope: Scope) throws -> Int {
    guard let member = deadline.member, let position = position(of: rule) else {
      try apply(rule, to: deadline, in: scope)
      return 1
    }
    guard try isReady(toSettle: member, in: scope) else { return 0 }
    return try settle(member, through: (deadline.dueAt, position), for: rule.job, in: scope)
  }

  /// Whether any member has a deadline that must be settled before those of `rule` at `dueAt`.
  func hasWork(before rule: any Rule<Scope>, at dueAt: Instant, in db: Transaction) throws -> Bool {
    guard let own = position(of: rule) else { return false }
    return try ranked.enumerated().contains { position, other in
      try other.deadlines.earliest(in: db).map { ($0, position) < (dueAt, own) } ?? false
    }
  }

  private func position(of rule: any Rule<Scope>) -> Int? {
    ranked.firstIndex { type(of: $0) == type(of: rule) }
  }

  /// Returns how many were the `sweeper`'s own. Any other job gets its credit here.
  @discardableResult
  private func settle(
    _ member: MemberKey, through last: (Instant, Int), for sweeper: JobName?, in scope: Scope
  ) throws -> Int {
    var own: Int = 0
    while let next = try first(for: member, by: last.0, in: scope.db),
      (next.deadline.dueAt, next.position) <= last
    {
      let rule: any Rule<Scope> = ranked[next.position]
      try apply(rule, to: next.deadline, in: scope)
      if rule.job == sweeper {
        own += 1
      } else {
        try scope.db.runs.credit(1, to: rule.job, dueAt: next.deadline.dueAt)
      }
    }
    return own
  }

  private func first(for member: MemberKey, by time: Instant, in db: Transaction) throws
    -> (deadline: Deadline, position: Int)?
  {
    // An ORDER BY would set up a sorter for each branch, though few of them have a row.
    let due: [(deadline: Deadline, position: Int)] = try db.all(
      agenda.binding(member.sqlValue, time.sqlValue)
    ) { row in (try Deadline(row: row), try row[3]) }
    return due.min {
      ($0.deadline.dueAt, $0.position, $0.deadline.item)
        < ($1.deadline.dueAt, $1.position, $1.deadline.item)
    }
  }

  private func apply(_ rule: any Rule<Scope>, to deadline: Deadline, in scope: Scope) throws {
    let column: DeadlineColumn = rule.deadlines
    let outcome: Result<Void, any Error> = try scope.db.isolating {
      try rule.settle(deadline, in: scope)
      let isUnmoved: Bool = try scope.db.exists(
        """
        SELECT 1 FROM \(column.table)
        WHERE rowid = \(deadline.item)
          AND max(\(column.column), \(Instant.earliest)) = \(deadline.dueAt)
        """)
      if isUnmoved { throw Failure.work("the rule left its deadline in place") }
    }
    if case .failure(let error) = outcome {
      try scope.db.setAside.add(deadline, in: column, job: rule.job, reason: "\(error)")
    }
  }
}
