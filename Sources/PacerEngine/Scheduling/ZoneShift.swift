import PacerStore
import PacerSystem
import PacerTime

/// Goes through the members once after the zone data changes, to move their local deadlines.
/// Its place is in the store, so any process carries on where a crashed one stopped.
package final class ZoneShift: Activity {
  /// Moves the deadlines of at most `limit` members after `cursor`, and returns those members.
  package typealias Batch = (_ cursor: MemberKey, _ limit: Int, Transaction) throws -> [MemberKey]

  package let name: JobName = "(time zones)"
  package var mayStart: Bool = true
  private let edition: ZoneEdition
  private let batch: Batch
  private let workplace: Workplace
  private var size: BatchSize = BatchSize()
  /// Each process puts its edition forward only once, or two that differ would take turns forever.
  private var hasProposed: Bool = false

  package init(at workplace: Workplace, batch: @escaping Batch) throws {
    edition = try ZoneDatabase.editionInUse()
    self.workplace = workplace
    self.batch = batch
  }

  /// For a new store, which has no deadline to move.
  package static func startAfresh(in db: Transaction) throws {
    try db.set(.zoneEdition, to: ZoneDatabase.editionInUse())
  }

  package func nextDue(in db: Transaction) throws -> Instant? {
    guard mayStart else { return nil }
    guard try db.get(.zoneEdition) == edition else { return hasProposed ? nil : db.now }
    hasProposed = true
    return try db.get(.zoneCursor) == nil ? nil : db.now
  }

  package func takeTurn() throws {
    let isFinished: Bool = try workplace.store.write { db in
      if try db.get(.zoneEdition) != edition {
        guard !hasProposed else { return false }
        try db.set(.zoneEdition, to: edition)
        try db.set(.zoneCursor, to: MemberKey(rawValue: 0))
      }
      guard let cursor = try db.get(.zoneCursor) else { return false }
      let limit: Int = size.rows(in: db)
      let stopwatch: Stopwatch = Stopwatch()
      let members: [MemberKey] = try batch(cursor, limit, db)
      size.learn(rows: members.count, took: stopwatch)
      try db.set(.zoneCursor, to: members.count < limit ? nil : members.last)
      return members.count < limit
    }
    hasProposed = true
    if isFinished {
      Log.info("local deadlines follow the zone data", ["edition": edition.rawValue])
    }
  }
}

extension ZoneEdition: Storable {}

extension Meta<ZoneEdition> {
  fileprivate static var zoneEdition: Meta { Meta("zone_edition") }
}

extension Meta<MemberKey> {
  /// The last member dealt with, while a pass is under way.
  fileprivate static var zoneCursor: Meta { Meta("zone_cursor") }
}
