import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// What Pacer remembers of the rows of the app's table. The migration describes each field.
struct KnownRows: Operations {
  struct Record: Equatable {
    var key: Int64?
    var seen: SeenValues = .init()
    var isMissing: Bool = false
    var waitsFor: MemberID?
  }

  let scope: Scope

  private static let source: String = "pacer_member_rows"

  func get(_ id: String) throws -> Record? {
    try db.first("SELECT * FROM pacer_member_rows WHERE id = \(id)") { row in
      Record(
        key: try row["key"], seen: try row["seen"], isMissing: try row["is_missing"],
        waitsFor: try row["waits_for"])
    }
  }

  /// Saves `new` in place of `old`, and sets the row aside for as long as it has a `fault`.
  func save(_ new: Record, of id: String, replacing old: Record?, fault: String?) throws {
    let key: Int64? =
      try new == old
      ? new.key
      : db.value(
        """
        REPLACE INTO pacer_member_rows
        VALUES (\(old?.key), \(id), \(new.seen), \(new.isMissing), \(new.waitsFor)) RETURNING key
        """)
    let member: Member? = try fault.flatMap { _ in try scope.members.find(MemberID(rawValue: id)) }
    try db.setAside.mark(
      key, of: Self.source, job: MemberTable.job, subject: member?.key, reason: fault)
  }

  func remove(_ id: String) throws {
    let key: Int64? = try db.value("DELETE FROM pacer_member_rows WHERE id = \(id) RETURNING key")
    try db.setAside.forget(key, of: Self.source)
  }

  func markMissing(_ id: String) throws {
    try db.run("UPDATE pacer_member_rows SET is_missing = 1 WHERE id = \(id)")
  }

  func missingCount() throws -> Int {
    try db.count("SELECT count(*) FROM pacer_member_rows WHERE is_missing = 1")
  }

  /// Has the rows that wanted this member's address, or them as a coach, looked at again.
  func wake(waitingFor id: String) throws {
    try db.run(
      """
      INSERT INTO pacer_inbox_members (member, action)
      SELECT id, \(TableMap.Change.changed.rawValue) FROM pacer_member_rows WHERE waits_for = \(id)
      """)
  }

  /// Whether the inbox has word of a change to the row, behind that arrival if one is given.
  func hasChangeWaiting(_ id: String, behind arrival: ArrivalKey = .init(rawValue: 0)) throws
    -> Bool
  {
    let changes: SQL = """
      SELECT inbox, entry FROM pacer_reports r WHERE member = \(id) AND inbox = 'members'
        AND (SELECT action FROM pacer_inbox_members WHERE entry = r.entry) GLOB 'row_*'
      """
    return try db.arrivals.isWaiting(among: changes, behind: arrival)
  }

  /// Whether the row's going was why the member was deleted. Nil if it has not gone.
  func departure(of member: MemberKey) throws -> Bool? {
    try db.value("SELECT was_cause FROM pacer_departures WHERE member = \(member)")
  }

  func noteDeparture(of member: MemberKey, wasCause: Bool) throws {
    try db.run(
      """
      INSERT INTO pacer_departures VALUES (\(member), \(wasCause))
      ON CONFLICT DO UPDATE SET was_cause = was_cause OR excluded.was_cause
      """)
  }

  func forgetDeparture(of member: MemberKey) throws {
    try db.run("DELETE FROM pacer_departures WHERE member = \(member)")
  }

  /// For a restore that leaves the app's table as it is, and so without the rows that went.
  func carryDepartures(from replaced: ReplacedStore) throws {
    let all: [(MemberKey, Bool)]? = try replaced.read {
      try $0.all("SELECT member, was_cause FROM pacer_departures")
    }
    for (member, wasCause) in all ?? [] { try noteDeparture(of: member, wasCause: wasCause) }
  }
}

extension Scope {
  var knownRows: KnownRows { KnownRows(scope: self) }
}
