import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// A member's days as they lived them, through their changes of zone.
struct Itinerary {
  fileprivate struct Change: Decodable {
    let at: Instant
    let oldZone: Zone
    let newZone: Zone
  }

  let member: Member
  /// The days that the changes, taken together, made shorter or skipped.
  let shortDays: Set<CivilDate>
  /// Oldest first.
  private let changes: [Change]

  fileprivate init(of member: Member, through changes: [Change]) {
    self.member = member
    self.changes = changes
    var lost: [Int: Int64] = [:]
    let day: Int64 = Span.days(1).milliseconds
    for change in changes {
      // The member's clock jumps from one reading to the other.
      let from: Int64 = (change.at + change.oldZone.offset(at: change.at)).milliseconds
      let to: Int64 = (change.at + change.newZone.offset(at: change.at)).milliseconds
      let dates: [Int] = [change.oldZone, change.newZone].map { $0.date(at: change.at).dayNumber }
      for number in min(dates[0], dates[1])...max(dates[0], dates[1]) {
        let bounds: ClosedRange<Int64> = (Int64(number) * day)...(Int64(number + 1) * day)
        lost[number, default: 0] += to.clamped(to: bounds) - from.clamped(to: bounds)
      }
    }
    shortDays = Set(lost.filter { $0.value > 0 }.keys.map(CivilDate.init(dayNumber:)))
  }

  func date(at time: Instant) -> CivilDate {
    (changes.first { $0.at > time }?.oldZone ?? member.zone).date(at: time)
  }

  /// When `date` is over, for someone who is at `time` and has the later changes ahead of them.
  func endOfDay(_ date: CivilDate, from time: Instant) -> Instant {
    var arrival: Instant = .earliest
    for change in changes where change.at > time {
      let end: Instant = change.oldZone.endOfDay(date)
      if end <= change.at { return max(arrival, end) }
      arrival = change.at
    }
    return max(arrival, member.zone.endOfDay(date))
  }
}

struct Itineraries: Operations {
  let scope: Scope

  /// Bounds the work of each report. Nobody changes zone more often within the reach of a late one.
  private static let mostChanges: Int = 100

  func of(_ member: Member) throws -> Itinerary {
    Itinerary(
      of: member,
      through: try db.records(
        "SELECT * FROM pacer_zone_changes WHERE member = \(member.key) ORDER BY key"))
  }

  func note(_ change: ZoneChanged) throws {
    let own: SQL = "pacer_zone_changes WHERE member = \(change.member.key)"
    // The changes stay in order even if the clock has gone back.
    let last: Instant? = try db.value("SELECT at FROM \(own) ORDER BY key DESC LIMIT 1")
    try db.run(
      """
      INSERT INTO pacer_zone_changes (member, at, old_zone, new_zone)
      VALUES (\(change.member.key), \(max(now, last ?? now)), \(change.before),
        \(change.member.zone))
      """)
    try db.run(
      """
      DELETE FROM pacer_zone_changes
      WHERE key IN (SELECT key FROM \(own) ORDER BY key DESC LIMIT -1 OFFSET \(Self.mostChanges))
      """)
  }
}

extension Scope {
  var itineraries: Itineraries { Itineraries(scope: self) }
}
