import PacerStore
import PacerSystem
import PacerTime

package typealias ArrivalKey = Key<Arrival>

/// An inbox row's place in the one queue that all inboxes share.
package struct Arrival {
  let key: ArrivalKey
  let inbox: InboxName
  let entry: Int64

  fileprivate init(row: Row) throws {
    key = try row["id"]
    inbox = try row["inbox"]
    entry = try row["entry"]
  }

  fileprivate var json: JSON { ["id": key, "inbox": inbox, "entry": entry] }
}

/// The inbox rows that are waiting or were rejected. Triggers on the inbox tables add them.
package struct Arrivals {
  /// A row of `pacer_view_inbox`.
  package struct Entry: Record {
    package let id: ArrivalKey
    package let inbox: InboxName
    package let entry: Int64
    package let state: Unchecked<State>
    package let rejectedAt: Instant?
    package let reason: String?
    /// As the row names them.
    package fileprivate(set) var member: String?

    package static let schemaName: String = "InboxRow"
  }

  package enum State: String, Choice {
    case waiting, rejected

    package static let noun: String = "state"

    fileprivate var condition: SQL {
      self == .waiting ? "rejected_at IS NULL" : "rejected_at IS NOT NULL"
    }
  }

  fileprivate let db: Transaction

  package func count(_ state: State) throws -> Int {
    try db.count("SELECT count(*) FROM pacer_arrivals WHERE \(state.condition)")
  }

  /// Oldest first. A row's other values are left out, since they may include a password hash.
  package func list(_ state: State?, after cursor: ArrivalKey? = nil, limit: Int) throws -> [Entry]
  {
    let entries: [Entry] = try db.records(
      """
      SELECT *, NULL AS member FROM pacer_view_inbox WHERE \(state?.condition ?? "1")
        AND id > \(cursor?.rawValue ?? 0) ORDER BY id LIMIT \(limit)
      """)
    return try entries.map { row in
      var named: Entry = row
      // An inbox that has no such column gets the outer one.
      let member: SQLValue? = try db.value(
        """
        SELECT (
          SELECT substr(member, 1, 200) || '' FROM \(row.inbox.table) WHERE entry = \(row.entry))
        FROM (SELECT NULL AS member)
        """)
      named.member = member?.json.string
      return named
    }
  }

  package func rejected(after cursor: ArrivalKey?, limit: Int) throws -> [ArrivalKey] {
    try db.all(
      """
      SELECT id FROM pacer_arrivals WHERE id > \(cursor?.rawValue ?? 0) AND +rejected_at IS NOT NULL
      ORDER BY id LIMIT \(limit)
      """)
  }

  /// Lets a rejected row wait again, in its old place.
  package func retry(_ key: ArrivalKey, by actor: Actor) throws {
    _ = try audit("inbox.retry", of: key, by: actor)
    try db.run("UPDATE pacer_arrivals SET rejected_at = NULL, reason = NULL WHERE id = \(key)")
  }

  /// Deletes a rejected row.
  package func discard(_ key: ArrivalKey, by actor: Actor) throws {
    try remove(audit("inbox.discard", of: key, by: actor))
  }

  func firstWaiting() throws -> Arrival? {
    try db.first(
      "SELECT * FROM pacer_arrivals WHERE rejected_at IS NULL ORDER BY id LIMIT 1", as: Arrival.init
    )
  }

  /// A report is a row that may move a subject's deadlines.
  func firstReport() throws -> Arrival? {
    try db.first(
      """
      SELECT * FROM pacer_arrivals INDEXED BY pacer_arrivals_reports
      WHERE rejected_at IS NULL AND inbox NOT IN ('tasks', 'messages') ORDER BY id LIMIT 1
      """, as: Arrival.init)
  }

  func hasReport(about subject: SubjectKey) throws -> Bool { try lastReport(about: subject) != nil }

  func lastReport(about subject: SubjectKey, upTo horizon: ArrivalKey? = nil) throws -> ArrivalKey?
  {
    guard try firstReport() != nil,
      let id: SQLValue = try db.value("SELECT id FROM pacer_subjects WHERE key = \(subject)")
    else { return nil }
    return try lastReport(naming: id, upTo: horizon)
  }

  func lastReport(naming id: SQLValue, upTo horizon: ArrivalKey?) throws -> ArrivalKey? {
    try last(
      of: "SELECT inbox, entry FROM pacer_reports WHERE member = \(id)", upTo: horizon)
  }

  /// `reports` selects `inbox` and `entry`.
  func last(of reports: SQL, upTo horizon: ArrivalKey?) throws -> ArrivalKey? {
    try db.value(
      """
      SELECT a.id FROM (\(reports)) CROSS JOIN pacer_arrivals a USING (inbox, entry)
      WHERE +a.rejected_at IS NULL AND +a.id <= \(horizon?.rawValue ?? .max)
      ORDER BY +a.id DESC LIMIT 1
      """)
  }

  /// Oldest first.
  func waiting(among rows: SQL) throws -> [Arrival] {
    try db.all(
      """
      SELECT a.* FROM (\(rows)) CROSS JOIN pacer_arrivals a USING (inbox, entry)
      WHERE +a.rejected_at IS NULL ORDER BY +a.id
      """, as: Arrival.init)
  }

  /// Whether one of `rows`, which select `inbox` and `entry`, waits behind `arrival`.
  package func isWaiting(among rows: SQL, behind arrival: ArrivalKey) throws -> Bool {
    try last(of: rows, upTo: nil).map { $0 > arrival } ?? false
  }

  func latest() throws -> ArrivalKey {
    try db.value("SELECT max(id) FROM pacer_arrivals") ?? ArrivalKey(rawValue: 0)
  }

  func reject(_ arrival: Arrival, reason: String) throws {
    try db.run(
      """
      UPDATE pacer_arrivals SET rejected_at = \(db.now), reason = \(reason)
      WHERE id = \(arrival.key)
      """)
    // The reason may quote a subject's details, so it stays with the row and goes when that does.
    try db.events.record(.inboxRejected, about: nil, arrival.json)
    db.log.error("inbox row rejected", ["id": arrival.key, "inbox": arrival.inbox])
  }

  func remove(_ arrival: Arrival) throws {
    let changes: Int64 = db.changeCount
    try db.run("DELETE FROM \(arrival.inbox.table) WHERE entry = \(arrival.entry)")
    // The table's trigger takes the arrival too, unless the row or the trigger has gone.
    guard db.changeCount != changes + 2 else { return }
    try db.run("DELETE FROM pacer_arrivals WHERE id = \(arrival.key)")
  }

  private func audit(_ action: String, of key: ArrivalKey, by actor: Actor) throws -> Arrival {
    let arrival: Arrival? = try db.first(
      "SELECT * FROM pacer_arrivals WHERE id = \(key) AND \(State.rejected.condition)",
      as: Arrival.init)
    guard let arrival else {
      throw Failure.input(
        "no rejected inbox row has the id \(key)", remedy: "See 'pacer inbox --state rejected'."
      ).because(.missing)
    }
    try db.audit.record(action, on: key.description, by: actor, before: arrival.json)
    return arrival
  }
}

extension Transaction {
  package var arrivals: Arrivals { Arrivals(db: self) }
}
