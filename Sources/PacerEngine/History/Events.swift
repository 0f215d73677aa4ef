import PacerStore
import PacerSystem
import PacerTime

/// The record of what happened. An event is written in the same commit as its change.
package struct Events {
  package struct Filter {
    package var type: EventType?
    package var member: MemberKey?

    package init(type: EventType? = nil, member: MemberKey? = nil) {
      self.type = type
      self.member = member
    }
  }

  fileprivate let db: Transaction

  /// `dueAt` is when it took effect, which is now unless a deadline or a late report caused it.
  package func record(
    _ type: EventType, member: MemberKey?, dueAt: Instant? = nil, _ data: JSON = [:]
  ) throws {
    try db.run(
      """
      INSERT INTO pacer_events (type, member, due_at, at, data)
      VALUES (\(type), \(member), \(dueAt ?? db.now), \(db.now), \(data))
      """)
  }

  package func latest() throws -> EventKey {
    try db.value("SELECT max(id) FROM pacer_events") ?? EventKey(rawValue: 0)
  }

  /// Found by halving, since events are in order of time and have no index on it.
  package func last(recordedBy time: Instant) throws -> EventKey {
    var (low, high): (Int64, Int64) = (0, max(0, try latest().rawValue))
    while low < high {
      let middle: Int64 = high - (high - low) / 2
      let at: Instant? = try db.value(
        "SELECT at FROM pacer_events WHERE id >= \(middle) ORDER BY id LIMIT 1")
      (low, high) = at ?? .latest <= time ? (middle, high) : (low, middle - 1)
    }
    return EventKey(rawValue: low)
  }

  /// When the latest thing that happened to a member took effect.
  package func lastEffect(on member: MemberKey) throws -> Instant? {
    try db.value("SELECT max(due_at) FROM pacer_events WHERE member = \(member)")
  }

  package func recentTypes() throws -> [EventType] {
    try db.all(
      "SELECT DISTINCT type FROM (SELECT type FROM pacer_events ORDER BY id DESC LIMIT 9999)")
  }

  /// How many of each type there have been since `cursor`.
  package func counts(after cursor: EventKey, of member: MemberKey?) throws -> [EventType: Int] {
    var counts: [EventType: Int] = [:]
    // GROUP BY would sort a million rows in memory.
    try db.each(
      "SELECT type FROM pacer_events WHERE id > \(cursor) AND \("member", ifGiven: member)"
    ) { counts[try $0[0], default: 0] += 1 }
    return counts
  }

  /// A member's latest events, oldest first.
  package func latest(of member: MemberKey, limit: Int) throws -> [JSON] {
    let cursor: EventKey? = try db.value(
      """
      SELECT id FROM pacer_events WHERE member = \(member)
      ORDER BY id DESC LIMIT 1 OFFSET \(limit)
      """
    )
    return try page(after: cursor, matching: Filter(member: member), limit: limit)
  }

  /// Oldest first, with each member's public id.
  package func page(after cursor: EventKey?, matching filter: Filter, limit: Int) throws -> [JSON] {
    try db.records(
      """
      SELECT e.id, e.type, m.id AS member, e.due_at, e.at, e.data AS "data:json"
      FROM pacer_events e LEFT JOIN pacer_members m ON m.key = e.member
      WHERE e.id > \(cursor?.rawValue ?? 0)
        AND \("e.type", ifGiven: filter.type) AND \("e.member", ifGiven: filter.member)
      ORDER BY e.id LIMIT \(limit)
      """)
  }
}

extension Transaction {
  package var events: Events { Events(db: self) }
}
