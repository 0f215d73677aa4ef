import PacerStore
import PacerSystem
import PacerTime

/// What one value of one row is waiting for, and what has become of it. The migration describes
/// each field.
struct RowDeadline: Equatable {
  enum Outcome: String, Storable {
    case fired
    /// `Where=` did not hold at the deadline.
    case unmet
    /// Too late, under `Missed=skip`.
    case missed
  }

  /// Nil until it is stored.
  var id: Key<RowDeadline>?
  let key: SQLValue
  let value: Instant?
  var subject: SubjectKey?
  var stranger: String?
  var dueAt: Instant?
  var isAside: Bool = false
  var turn: Int64 = 0
  var rhythm: String?
  var revision: Int = 0
  var chain: Chain?
  var outcome: Outcome?
  var settledFor: Instant?
  var settledAt: Instant?
  var firings: Int = 0
  var leftAt: Instant?

  fileprivate static let columns: SQL = """
    id, key, value, member, stranger, due_at, is_aside, turn, rhythm, revision, chain, outcome,
    settled_for, settled_at, firings, left_at
    """
}

extension RowDeadline {
  /// By position, since a million of these may be read.
  fileprivate init(row: Row) throws {
    try self.init(
      id: row[0], key: row[1], value: row[2], subject: row[3], stranger: row[4], dueAt: row[5],
      isAside: row[6], turn: row[7], rhythm: row[8], revision: row[9], chain: row[10],
      outcome: row[11], settledFor: row[12], settledAt: row[13], firings: row[14], leftAt: row[15])
  }
}

/// One rule's deadlines.
struct RowDeadlines {
  let rule: RuleKey
  let db: Transaction

  /// The name under which they are set aside.
  private static let source: String = "pacer_rule_deadlines"
  private static let waiting: SQL =
    "FROM pacer_rule_deadlines WHERE rule = ?1 AND due_at IS NOT NULL AND is_aside = 0"
  // Those that are used for each row are built once.
  private static let byKey: SQL =
    "SELECT \(RowDeadline.columns) FROM pacer_rule_deadlines WHERE rule = ?1 AND key = ?2"
  private static let first: SQL = "SELECT due_at \(waiting) ORDER BY due_at LIMIT 1"

  func all(of key: SQLValue) throws -> [RowDeadline] {
    try db.all(Self.byKey.binding(rule.sqlValue, key), as: RowDeadline.init)
  }

  func get(_ id: Key<RowDeadline>) throws -> RowDeadline? {
    try db.first(
      "SELECT \(RowDeadline.columns) FROM pacer_rule_deadlines WHERE id = \(id) AND +rule = \(rule)",
      as: RowDeadline.init)
  }

  func earliest(of subject: SubjectKey? = nil) throws -> Instant? {
    guard let subject else { return try db.value(Self.first.binding(rule.sqlValue)) }
    return try db.value("SELECT min(due_at) \(waiting(of: subject))")
  }

  func due(of subject: SubjectKey?, limit: Int) throws -> [RowDeadline] {
    try db.all(
      """
      SELECT \(RowDeadline.columns) \(waiting(of: subject)) AND due_at <= \(db.now)
      ORDER BY due_at, id LIMIT \(limit)
      """, as: RowDeadline.init)
  }

  func count(during period: Range<Instant>) throws -> Int {
    try db.count("SELECT count(*) \(waiting(of: nil)) AND \("due_at", during: period)")
  }

  func countDue() throws -> Int {
    try db.count("SELECT count(*) \(waiting(of: nil)) AND due_at <= \(db.now)")
  }

  /// Stores `new` in place of `old`, and returns its id.
  @discardableResult
  func save(_ new: RowDeadline, replacing old: RowDeadline?) throws -> Key<RowDeadline> {
    guard let old, let id = old.id else {
      return try db.insert(
        SQL(
          trusted: """
            INSERT INTO pacer_rule_deadlines
              (rule, key, value, member, stranger, due_at, is_aside, turn, rhythm, revision, chain)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            """
        ).binding(
          rule.sqlValue, new.key, new.value.sqlValue, new.subject.sqlValue, new.stranger.sqlValue,
          new.dueAt.sqlValue, new.isAside.sqlValue, new.turn.sqlValue, new.rhythm.sqlValue,
          new.revision.sqlValue, new.chain.sqlValue))
    }
    try db.run(
      SQL(
        trusted: """
          UPDATE pacer_rule_deadlines SET due_at = ?, is_aside = ?, turn = ?, rhythm = ?,
            revision = ?, chain = ?, outcome = ?, settled_for = ?, settled_at = ?, firings = ?,
            left_at = ? WHERE id = ?
          """
      ).binding(
        new.dueAt.sqlValue, new.isAside.sqlValue, new.turn.sqlValue, new.rhythm.sqlValue,
        new.revision.sqlValue, new.chain.sqlValue, new.outcome.sqlValue, new.settledFor.sqlValue,
        new.settledAt.sqlValue, new.firings.sqlValue, new.leftAt.sqlValue, id.sqlValue))
    // Apart from the rest, since even the same value would write to a far page of its index.
    if new.subject != old.subject || new.stranger != old.stranger {
      try db.run(
        """
        UPDATE pacer_rule_deadlines SET member = \(new.subject), stranger = \(new.stranger)
        WHERE id = \(id)
        """)
    }
    if old.isAside && !new.isAside { try forgetReason(of: id) }
    return id
  }

  func remove(_ deadline: RowDeadline) throws {
    try db.run("DELETE FROM pacer_rule_deadlines WHERE id = \(deadline.id)")
    if deadline.isAside { try forgetReason(of: deadline.id) }
  }

  /// Keeps its time, so that it fires when it is tried again.
  func setAside(_ new: RowDeadline, replacing old: RowDeadline?, job: JobName, reason: String)
    throws
  {
    var aside: RowDeadline = new
    aside.isAside = true
    let id: Key<RowDeadline> = try save(aside, replacing: old)
    try db.run(
      """
      REPLACE INTO pacer_set_aside (source, item, due_at, job, member, at, reason)
      VALUES (\(Self.source), \(id), 0, \(job), \(new.subject), \(db.now), \(reason))
      """)
  }

  func reason(forSettingAside deadline: RowDeadline) throws -> String? {
    try db.value(
      "SELECT reason FROM pacer_set_aside WHERE source = \(Self.source) AND item = \(deadline.id)")
  }

  private func forgetReason(of id: Key<RowDeadline>?) throws {
    try db.run("DELETE FROM pacer_set_aside WHERE source = \(Self.source) AND item = \(id)")
  }

  private func waiting(of subject: SubjectKey?) -> SQL {
    let index: SQL = subject == nil ? "waiting" : "by_member"
    return """
      FROM pacer_rule_deadlines INDEXED BY pacer_rule_deadlines_\(index)
      WHERE rule = \(rule) AND due_at IS NOT NULL AND is_aside = 0 AND \("member", ifGiven: subject)
      """
  }
}
