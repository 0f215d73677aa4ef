import PacerStore
import PacerTime

/// What happens when the time in one column passes.
package struct Rule<Scope: RuleScope>: Sendable {
  /// The job that sweeps these deadlines. Several rules may share one.
  package let job: JobName
  package let deadlines: DeadlineColumn
  /// With nil, only its own job settles it: for work that cannot be undone, or that no other rule
  /// depends on.
  let rank: Rank?
  /// What happens at the deadline and why, for an operator.
  let explanation: String
  /// Must move or clear the deadline. The scope's clock stands at its due time.
  let settle: @Sendable (Deadline, Scope) throws -> Void
  /// Settles a whole range in a few statements, with the same result as one by one.
  let settleTogether: (@Sendable (DeadlineRange, Scope) throws -> Void)?

  package init(
    job: JobName, table: SQL, column: SQL, rank: Rank?, _ explanation: String,
    settle: @escaping @Sendable (Deadline, Scope) throws -> Void,
    together settleTogether: (@Sendable (DeadlineRange, Scope) throws -> Void)? = nil
  ) {
    self.job = job
    deadlines = DeadlineColumn(table: table, column: column)
    self.rank = rank
    self.explanation = explanation
    self.settle = settle
    self.settleTogether = settleTogether
  }

  /// `TABLE.COLUMN`, since a column has one rule.
  package var name: String { deadlines.name }
}

/// Orders one subject's deadlines that fall at the same instant, lowest first.
package struct Rank: Comparable, Sendable {
  private let place: Int

  package init(_ place: Int) { self.place = place }

  package static func < (left: Rank, right: Rank) -> Bool { left.place < right.place }
}

/// A transaction, with whatever else the rules need.
package protocol RuleScope {
  var db: Transaction { get }
  /// Applies the reports that come before a subject's deadlines.
  var inbox: InboxJob { get }
  var inboxFirst: InboxFirst { get }

  /// The scope in which a rule settles a deadline of that time.
  func settling(at dueAt: Instant) -> Self
}

/// One row whose time has come.
package struct Deadline: Equatable, Sendable {
  /// The row's `rowid`.
  package let item: Int64
  package let subject: SubjectKey?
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
  package let name: String
  /// The `FROM … WHERE …` of the deadlines, as `d`, that have not been set aside.
  let pending: SQL
  /// Built once, since it is asked at every step of the scheduler.
  private let first: SQL
  private let standing: SQL

  init(table: SQL, column: SQL) {
    name = "\(table.text).\(column.text)"
    self.table = table
    self.column = column
    pending = """
      FROM \(table) d WHERE d.\(column) IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM pacer_set_aside s
        WHERE s.source = '\(table).\(column)' AND s.item = d.rowid AND s.due_at = d.\(column))
      """
    first = "SELECT d.\(column) \(pending) ORDER BY d.\(column) LIMIT 1"
    standing = "SELECT 1 FROM \(table) WHERE rowid = ?1 AND max(\(column), ?2) = ?3"
  }

  /// Whether the row still has this deadline.
  func has(_ deadline: Deadline, in db: Transaction) throws -> Bool {
    try db.exists(
      standing.binding(.integer(deadline.item), Instant.earliest.sqlValue, deadline.dueAt.sqlValue))
  }

  /// Those who have one before `end`, among the `member` column that `subjects` selects.
  func subjects(among subjects: SQL, dueBefore end: Instant, in db: Transaction) throws
    -> [SubjectKey]
  {
    try db.all(
      """
      SELECT d.member FROM (\(subjects)) s CROSS JOIN \(table) d ON d.member = s.member
      WHERE +d.\(column) < \(end)
      """)
  }

  /// The first rows that share the earliest time, if that has come and there are several.
  func firstRange(limit: Int, in db: Transaction) throws -> DeadlineRange? {
    guard let dueAt = try earliest(in: db), dueAt <= db.now else { return nil }
    let ends: (Int64?, Int64?)? = try db.first(
      """
      SELECT min(item), max(item) FROM (
        SELECT rowid AS item FROM \(table) WHERE \(column) = \(dueAt)
        ORDER BY rowid LIMIT \(limit))
      """)
    guard case (let first?, let last?)? = ends, first < last else { return nil }
    return DeadlineRange(dueAt: dueAt, items: first...last)
  }

  /// The `FROM … WHERE …` of the rows that are still due in the range.
  func rows(in range: DeadlineRange) -> SQL {
    """
    FROM \(table) WHERE \(column) = \(range.dueAt)
      AND rowid BETWEEN \(range.items.lowerBound) AND \(range.items.upperBound)
    """
  }

  package func earliest(in db: Transaction) throws -> Instant? {
    try db.value(first)
  }

  package func due(limit: Int, subject: SubjectKey?, in db: Transaction) throws -> [Deadline] {
    try db.all(
      """
      SELECT d.rowid AS item, d.member, d.\(column) AS due_at \(pending)
        AND d.\(column) <= \(db.now) AND \("d.member", ifGiven: subject)
      ORDER BY d.\(column), d.rowid LIMIT \(limit)
      """, as: Deadline.init)
  }
}

extension Deadline {
  init(row: Row) throws {
    self.init(item: try row["item"], subject: try row["member"], dueAt: try row["due_at"])
  }
}
