import PacerStore
import PacerSystem
import PacerTime

package struct Event: Record {
  package let id: EventKey
  package let type: EventType
  /// The subject's public id.
  package let member: String?
  package let dueAt: Instant
  package let at: Instant
  package let data: JSON
}

/// The record of what happened. An event is written in the same commit as its change.
package struct Events {
  package struct Filter {
    package var type: EventType?
    package var subject: SubjectKey?

    package init(type: EventType? = nil, subject: SubjectKey? = nil) {
      self.type = type
      self.subject = subject
    }
  }

  fileprivate let db: Transaction

  /// `dueAt` is when it took effect, which is now unless a deadline or a late report caused it.
  package func record(
    _ type: EventType, about subject: SubjectKey?, dueAt: Instant? = nil, _ data: JSON = [:]
  ) throws {
    try db.run(
      """
      INSERT INTO pacer_events (type, member, due_at, at, data)
      VALUES (\(type), \(subject), \(dueAt ?? db.now), \(db.now), \(data))
      """)
  }

  /// One for each row. `rows` is what follows SELECT: a subject, a due time, and JSON text.
  package func record(_ type: EventType, forEach rows: SQL) throws {
    try db.run(
      "INSERT INTO pacer_events (type, at, member, due_at, data) SELECT \(type), \(db.now), \(rows)"
    )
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

  /// When the latest thing that happened to a subject took effect.
  package func lastEffect(on subject: SubjectKey) throws -> Instant? {
    try db.value("SELECT max(due_at) FROM pacer_events WHERE member = \(subject)")
  }

  package func recentTypes() throws -> [EventType] {
    try db.all(
      "SELECT DISTINCT type FROM (SELECT type FROM pacer_events ORDER BY id DESC LIMIT 9999)")
  }

  /// How many of each type there have been since `cursor`.
  package func counts(after cursor: EventKey, of subject: SubjectKey?) throws -> [EventType: Int] {
    var counts: [EventType: Int] = [:]
    // GROUP BY would sort a million rows in memory.
    try db.each(
      "SELECT type FROM pacer_events WHERE id > \(cursor) AND \("member", ifGiven: subject)"
    ) { counts[try $0[0], default: 0] += 1 }
    return counts
  }

  /// A subject's latest events, oldest first.
  package func latest(of subject: SubjectKey, limit: Int) throws -> [Event] {
    let cursor: EventKey? = try db.value(
      """
      SELECT id FROM pacer_events WHERE member = \(subject)
      ORDER BY id DESC LIMIT 1 OFFSET \(limit)
      """
    )
    return try page(after: cursor, matching: Filter(subject: subject), limit: limit)
  }

  /// Oldest first, with each subject's public id.
  package func page(after cursor: EventKey?, matching filter: Filter, limit: Int) throws -> [Event]
  {
    try db.records(
      """
      SELECT e.id, e.type, m.id AS member, e.due_at, e.at, e.data
      FROM pacer_events e LEFT JOIN pacer_subjects m ON m.key = e.member
      WHERE e.id > \(cursor?.rawValue ?? 0)
        AND \("e.type", ifGiven: filter.type) AND \("e.member", ifGiven: filter.subject)
      ORDER BY e.id LIMIT \(limit)
      """)
  }
}

extension Transaction {
  package var events: Events { Events(db: self) }
}
