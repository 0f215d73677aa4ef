import PacerStore
import PacerTime

/// What happens when the time in one column passes.
package protocol Rule<Scope>: Sendable {
  associatedtype Scope: RuleScope

  /// The job that sweeps these deadlines. Several rules may share one.
  var job: JobName { get }
  var deadlines: DeadlineColumn { get }
  /// What happens at the deadline and why, for an operator.
  var explanation: String { get }
  /// Orders one member's deadlines that fall at the same instant, lowest first. Nil marks work
  /// that cannot be undone, which only its own job may do.
  var rank: Int? { get }

  /// Must move or clear the deadline. Effects date from `deadline.dueAt`, not from now.
  func settle(_ deadline: Deadline, in scope: Scope) throws

  /// Settles a whole range in a few statements, with the same result as one by one.
  /// Returns false to decline.
  func settleTogether(_ range: DeadlineRange, in scope: Scope) throws -> Bool
}

extension Rule {
  package func settleTogether(_ range: DeadlineRange, in scope: Scope) -> Bool { false }
}

/// A transaction, with whatever else the rules need.
package protocol RuleScope {
  var db: Transaction { get }
  /// Applies the reports that come before a member's deadlines.
  var inbox: InboxJob { get }
  var inboxFirst: InboxFirst { get }
}

/// One row whose time has come.
package struct Deadline: Equatable, Sendable {
  /// The row's `rowid`.
  package let item: Int64
  package let member: MemberKey?
  package let dueAt: Instant
}

/// Every row due at one instant, between two rowids.
package struct DeadlineRange: Sendable {
  package let dueAt: Instant
  package let items: ClosedRange<Int64>
}

/// A column of due times, NULL where there is no deadline. It needs an index of its own, and the
/// table needs an indexed `member` column.
package struct DeadlineColumn: Sendable {
  package let table: SQL
  package let column: SQL
  /// The `FROM … WHERE …` of the deadlines, as `d`, that have not been set aside.
  let pending: SQL
  /// Built once, since it is asked at every step of the scheduler.
  private let first: SQL

  package init(table: SQL, column: SQL) {
    self.table = table
    self.column = column
    pending = """
      FROM \(table) d WHERE d.\(column) IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM pacer_set_aside s
        WHERE s.source = '\(table).\(column)' AND s.item = d.rowid AND s.due_at = d.\(column))
      """
    first = "SELECT d.\(column) \(pending) ORDER BY d.\(column) LIMIT 1"
  }

  package var name: String { "\(table.text).\(column.text)" }

  package func earliest(in db: Transaction) throws -> Instant? {
    try db.value(first)
  }

  package func due(limit: Int, member: MemberKey?, in db: Transaction) throws -> [Deadline] {
    try db.all(
      """
      SELECT d.rowid, d.member, d.\(column) \(pending)
        AND d.\(column) <= \(db.now) AND \("d.member", ifGiven: member)
      ORDER BY d.\(column), d.rowid LIMIT \(limit)
      """, as: Deadline.init)
  }
}

extension Deadline {
  init(row: Row) throws {
    self.init(item: try row[0], member: try row[1], dueAt: try row[2])
  }
}
