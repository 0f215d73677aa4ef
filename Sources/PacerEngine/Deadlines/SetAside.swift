import PacerStore
import PacerSystem
import PacerTime

/// Rows that could not be settled. They wait here with their reason while the rest go on.
package struct SetAside {
  package struct Entry: Record {
    package let job: JobName
    package let member: String?
    package let reason: String
    package let at: Instant

    package static let schemaName: String = "SetAsideRow"
  }

  fileprivate let db: Transaction

  func add(_ deadline: Deadline, in column: DeadlineColumn, job: JobName, reason: String) throws {
    // The time is copied from the row, since a damaged one may lie outside what an Instant holds.
    try db.run(
      """
      REPLACE INTO pacer_set_aside (source, item, due_at, job, member, at, reason)
      SELECT \(column.name), rowid, \(column.column), \(job), member, \(db.now), \(reason)
      FROM \(column.table) WHERE rowid = \(deadline.item)
      """)
    db.log.error("row set aside", ["job": job, "row": deadline.item, "reason": reason])
  }

  /// For a row that has no deadline of its own. Without a `reason`, it is no longer set aside.
  package func mark(
    _ item: some Storable, of source: String, job: JobName, subject: SubjectKey?, reason: String?
  ) throws {
    guard let reason else { return try forget(item, of: source) }
    try db.run(
      """
      REPLACE INTO pacer_set_aside (source, item, due_at, job, member, at, reason)
      VALUES (\(source), \(item), 0, \(job), \(subject), \(db.now), \(reason))
      """)
  }

  package func forget(_ item: some Storable, of source: String) throws {
    try db.run("DELETE FROM pacer_set_aside WHERE source = \(source) AND item = \(item)")
  }

  func contains(_ range: DeadlineRange, in column: DeadlineColumn) throws -> Bool {
    try db.exists(
      """
      SELECT 1 FROM pacer_set_aside WHERE source = \(column.name)
        AND item BETWEEN \(range.items.lowerBound) AND \(range.items.upperBound)
      """)
  }

  package func count(job: JobName? = nil) throws -> Int {
    try db.count("SELECT count(*) FROM pacer_set_aside WHERE \("job", ifGiven: job)")
  }

  package func list(job: JobName? = nil, subject: SubjectKey? = nil, skipping: Int = 0, limit: Int)
    throws -> [Entry]
  {
    try db.records(
      """
      SELECT s.job, m.id AS member, s.reason, s.at
      FROM pacer_set_aside s LEFT JOIN pacer_subjects m ON m.key = s.member
      WHERE \("s.member", ifGiven: subject) AND \("s.job", ifGiven: job)
      ORDER BY s.at LIMIT \(limit) OFFSET \(skipping)
      """)
  }

  /// Lets the rows be tried again.
  @discardableResult
  package func release(job: JobName? = nil, subject: SubjectKey? = nil, limit: Int = -1) throws
    -> Int
  {
    try db.run(
      """
      DELETE FROM pacer_set_aside WHERE (source, item, due_at) IN (
        SELECT source, item, due_at FROM pacer_set_aside
        WHERE \("job", ifGiven: job) AND \("member", ifGiven: subject) LIMIT \(limit))
      """)
  }
}

extension Transaction {
  package var setAside: SetAside { SetAside(db: self) }
}
