import PacerStore
import PacerSystem
import PacerTime

/// One rule's deadlines.
struct RowDeadlines {
  let rule: RuleKey
  let db: Transaction

  /// The name under which they are set aside.
  private static let source: String = "pacer_rule_deadlines"
  private static let waiting: SQL =
    "FROM pacer_rule_deadlines WHERE rule = ?1 AND due_at IS NOT NULL AND is_aside = 0"
  private static let ofKey: SQL =
    "SELECT \(RowDeadline.columns) FROM pacer_rule_deadlines WHERE rule = ?1 AND key = ?2"
  private static let few: Int = 4
  // Those that are used for each row or step are built once.
  private static let fewOfKey: SQL = "\(ofKey) LIMIT \(SQL(trusted: String(few + 1)))"
  private static let first: SQL = "SELECT due_at \(waiting) ORDER BY due_at LIMIT 1"

  /// What bears on a row that has `value`. Of a row's former values, which may be very many,
  /// that is the same one if it has had it before, and the `latest` few.
  func known(of key: SQLValue, value: Instant?, latest: Int = 1) throws -> [RowDeadline] {
    let own: SQLValue = .integer(rule.rawValue)
    let some: [RowDeadline] = try db.all(Self.fewOfKey.binding(own, key), as: RowDeadline.init)
    guard some.count > Self.few else { return some }
    let former: SQL = "\(Self.ofKey) AND left_at IS NOT NULL"
    let query: SQL = """
      \(Self.ofKey) AND left_at IS NULL UNION \(former) AND value = ?3
      UNION SELECT * FROM (\(former) ORDER BY left_at DESC, id DESC LIMIT ?4)
      """
    return try db.all(query.binding(own, key, value.stored, latest.sqlValue), as: RowDeadline.init)
  }

  func get(_ id: Key<RowDeadline>) throws -> RowDeadline? {
    try db.first(
      """
      SELECT \(RowDeadline.columns) FROM pacer_rule_deadlines WHERE id = \(id) AND +rule = \(rule)
      """, as: RowDeadline.init)
  }

  func earliest(of subject: SubjectKey? = nil) throws -> Instant? {
    guard let subject else { return try db.value(Self.first.binding(.integer(rule.rawValue))) }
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
          .integer(rule.rawValue), new.key, new.value.stored,
          new.subject.map { .integer($0.rawValue) } ?? .null, new.stranger.stored,
          new.dueAt.stored, new.isAside.sqlValue, new.turn.sqlValue, new.rhythm.stored,
          new.revision.sqlValue, (new.chain?.description).stored))
    }
    try db.run(
      SQL(
        trusted: """
          UPDATE pacer_rule_deadlines SET due_at = ?, is_aside = ?, turn = ?, rhythm = ?,
            revision = ?, chain = ?, outcome = ?, settled_for = ?, settled_at = ?, firings = ?
          WHERE id = ?
          """
      ).binding(
        new.dueAt.stored, new.isAside.sqlValue, new.turn.sqlValue, new.rhythm.stored,
        new.revision.sqlValue, (new.chain?.description).stored, (new.outcome?.rawValue).stored,
        new.settledFor.stored, new.settledAt.stored, new.firings.sqlValue, .integer(id.rawValue)))
    // These stand apart, since even the same value would write to a far page of their indexes.
    if new.subject != old.subject || new.stranger != old.stranger {
      try update(id, set: "member = \(new.subject), stranger = \(new.stranger)")
    }
    if new.value != old.value || new.leftAt != old.leftAt {
      try update(id, set: "value = \(new.value.stored), left_at = \(new.leftAt.stored)")
    }
    if old.isAside && !new.isAside { try forgetReason(of: id) }
    return id
  }

  /// Notes that each of them has fired, at the time that it has, and will not again.
  func markFired(_ ids: [Key<RowDeadline>]) throws {
    try db.run(
      """
      UPDATE pacer_rule_deadlines SET due_at = NULL, turn = 1, chain = NULL, outcome = 'fired',
        settled_for = due_at, settled_at = \(db.now), firings = firings + 1
      WHERE id IN (SELECT value FROM \(table: ids))
      """)
  }

  /// One event for the latest firing of each, in the order given.
  func recordFirings(_ ids: [Key<RowDeadline>], of rule: RowRule, on table: RuleTable) throws {
    try db.events.record(
      rule.event,
      forEach: """
        d.member, d.settled_for, json_object('job', \(rule.job), 'table', \(table.label),
          'key', iif(typeof(d.key) = 'blob', lower(hex(d.key)), d.key))
        FROM \(table: ids) j CROSS JOIN pacer_rule_deadlines d ON d.id = j.value
        """)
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
    try db.setAside.mark(id, of: Self.source, job: job, subject: new.subject, reason: reason)
  }

  func reason(forSettingAside deadline: RowDeadline) throws -> String? {
    try db.value(
      "SELECT reason FROM pacer_set_aside WHERE source = \(Self.source) AND item = \(deadline.id)")
  }

  private func update(_ id: Key<RowDeadline>, set assignments: SQL) throws {
    try db.run("UPDATE pacer_rule_deadlines SET \(assignments) WHERE id = \(id)")
  }

  private func forgetReason(of id: Key<RowDeadline>?) throws {
    try db.setAside.forget(id, of: Self.source)
  }

  private func waiting(of subject: SubjectKey?) -> SQL {
    let index: SQL = subject == nil ? "waiting" : "by_member"
    return """
      FROM pacer_rule_deadlines INDEXED BY pacer_rule_deadlines_\(index)
      WHERE rule = \(rule) AND due_at IS NOT NULL AND is_aside = 0 AND \("member", ifGiven: subject)
      """
  }
}

// The generic `sqlValue` would look up its type for each of a million rows.
extension Instant? {
  fileprivate var stored: SQLValue { map { .integer($0.milliseconds) } ?? .null }
}

extension String? {
  var stored: SQLValue { map(SQLValue.text) ?? .null }
}
