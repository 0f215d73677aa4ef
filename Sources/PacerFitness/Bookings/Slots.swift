import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package typealias SlotKey = Key<CallSlot>

/// A stretch of a coach's time, and how many places in it are taken.
package struct CallSlot: Sendable {
  let key: SlotKey
  let coach: MemberKey
  let time: Range<Instant>
  let isOpen: Bool
  let taken: Int

  init(row: Row) throws {
    let (start, end): (Instant, Instant) = (try row["starts_at"], try row["ends_at"])
    key = try row["key"]
    coach = try row["member"]
    time = start..<max(start, end)
    isOpen = try row["is_open"]
    taken = try row["taken"]
  }
}

package struct FreeSlot: Record {
  package let id: SlotKey
  let coach: MemberID
  package let startsAt: Instant
  package let endsAt: Instant
  package let places: Int
}

/// The slots that are made from coaches' availability.
package struct Slots: Operations {
  package let scope: Scope

  package static let minutes: ClosedRange<Int> = 10...240
  package static let capacities: ClosedRange<Int> = 1...100
  /// A booked slot is kept this long after its end, so that its time is not offered again if the
  /// clock ran ahead and is then corrected. By default, a larger jump puts all work on hold.
  private static let bookedSlotLife: Span = .days(45)

  static let notOffered: Refusal = .init(
    .missing, "slot_not_offered", "that slot has begun or is not on offer")

  /// Slots with a place left, earliest first.
  package func free(of coach: SettledMember, after time: Instant?, limit: Int) throws -> [FreeSlot]
  {
    guard coach.takesCalls, let capacity = try availability(of: coach.key)?.capacity else {
      return []
    }
    return try matching(
      """
      member = \(coach.key) AND starts_at > \(max(now, time ?? now)) AND is_open
        AND taken < \(capacity) ORDER BY starts_at LIMIT \(limit)
      """
    ).map { slot in
      FreeSlot(
        id: slot.key, coach: coach.id, startsAt: slot.time.lowerBound, endsAt: slot.time.upperBound,
        places: capacity - slot.taken)
    }
  }

  /// The slot, if it can be booked now. The write lock makes the answer hold until the commit.
  func requireFree(_ key: SlotKey) throws -> CallSlot {
    guard let slot = try matching("key = \(key) AND is_open AND starts_at > \(now)").first,
      try scope.members.get(slot.coach).takesCalls
    else { throw Self.notOffered }
    guard try slot.taken < availability(of: slot.coach)?.capacity ?? 0 else {
      throw Refusal(.conflict, "slot_full", "that slot has no place left")
    }
    return slot
  }

  /// Makes the slots ahead match the coach's availability and zone, and returns how many are new.
  /// One that is booked is closed instead of removed, and no new one overlaps it.
  @discardableResult
  func refill(for coach: Member) throws -> Int {
    // Use the present and not the rule's due time, so that a late run makes no slots in the past.
    let now: Instant = db.now
    guard let availability = try availability(of: coach.key)?.withoutPast(at: now, in: coach.zone)
    else { return 0 }
    let existing: [CallSlot] = try matching("member = \(coach.key)")
    let booked = Set<Range<Instant>>(
      existing.filter { $0.taken > 0 && $0.time.upperBound + Self.bookedSlotLife > now }.map(\.time)
    )
    // A suspended coach's slots cannot be booked, and are there again when it is lifted.
    let keepsHours: Bool = coach.takesCalls || coach.role != .member && coach.status == .suspended
    let planned: [Range<Instant>] = (keepsHours ? availability : Availability()).slots(
      after: now, daysAhead: settings.bookings.daysAhead, in: coach.zone, booked: booked)
    var wanted = Set<Range<Instant>>(planned)
    for slot in existing {
      let isWanted: Bool = wanted.remove(slot.time) != nil
      if !isWanted && !booked.contains(slot.time) {
        try db.run("DELETE FROM pacer_slots WHERE key = \(slot.key)")
      } else if isWanted != slot.isOpen {
        try db.run("UPDATE pacer_slots SET is_open = \(isWanted) WHERE key = \(slot.key)")
      }
    }
    for time in planned where wanted.contains(time) {
      try db.run(
        """
        INSERT INTO pacer_slots (member, starts_at, ends_at)
        VALUES (\(coach.key), \(time.lowerBound), \(time.upperBound))
        """)
    }
    if keepsHours {
      let today: CivilDate = coach.zone.date(at: now)
      // When the clocks go back across midnight, tomorrow's first instant may already have passed.
      let tomorrow: Instant = coach.zone.endOfDay(today)
      let next: Instant = tomorrow > now ? tomorrow : coach.zone.startOfDay(today.adding(days: 2))
      try db.run(
        """
        UPDATE pacer_availability SET extends_at = \(next),
          single_slots = \(availability.singleSlots.json), time_off = \(availability.timeOff.json)
        WHERE member = \(coach.key)
        """)
    } else {
      try db.run("DELETE FROM pacer_availability WHERE member = \(coach.key)")
    }
    return wanted.count
  }

  /// Call when a booking frees its place. A closed slot may then go, which makes room for slots
  /// from the coach's new hours.
  func release(_ key: SlotKey) throws {
    guard let slot = try matching("key = \(key) AND NOT is_open").first else { return }
    try refill(for: scope.members.get(slot.coach))
  }

  /// A call that completed by itself keeps its place, since the clock may only have run ahead.
  private func matching(_ condition: SQL) throws -> [CallSlot] {
    try db.all(
      """
      SELECT *,
        (SELECT count(*) FROM pacer_bookings
          WHERE slot = s.key AND (\(Booking.isLive) OR is_assumed)) AS taken
      FROM pacer_slots s WHERE \(condition)
      """, as: CallSlot.init)
  }
}

extension Member {
  var takesCalls: Bool { role != .member && status == .active }
}

extension Scope {
  package var slots: Slots { Slots(scope: self) }
}
