import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct Bookings: Operations {
  package let scope: Scope

  /// Requests a place in a slot. The request holds that place, and takes one call from the quota
  /// period in which the slot falls.
  package func book(_ slotKey: SlotKey, for key: MemberKey) throws -> Booking {
    let member: Member = try scope.settled(key)
    guard member.status == .active else {
      throw Refusal(.forbidden, "forbidden", "only an active member can book a call")
    }
    try scope.accounts.requireVerified(member)
    let slot: CallSlot = try scope.slots.requireFree(slotKey)
    guard slot.coach != key else {
      throw Refusal(.invalid, "coach_not_found", "a coach cannot book their own slot")
    }
    let start: Instant = slot.time.lowerBound
    let perks: Perks = try scope.tiers.perks(of: scope.subscriptions.tier(of: member, at: start))
    let end: Instant = min(slot.time.upperBound, start + .minutes(perks.callMinutes))
    try refuseClash(of: key, from: start, to: end)
    try limitRequests(of: key)
    let isAhead: Bool = try scope.callAllowance.holdCall(at: start, for: member)
    let added: BookingKey = try db.insert(
      """
      INSERT INTO pacer_bookings
        (member, coach, slot, state, requested_at, starts_at, ends_at, is_ahead, expires_at)
      VALUES (\(key), \(slot.coach), \(slotKey), \(Booking.State.pending), \(now), \(start),
        \(end), \(isAhead), \(start))
      """)
    try scope.members.noteActivity(of: member, at: now)
    let booking: Booking = try get(added)
    try announce(booking, because: .member)
    return booking
  }

  /// Someone else's booking is refused like one that does not exist.
  package func get(_ key: BookingKey, involving person: MemberKey? = nil) throws -> Booking {
    guard let booking = try matching("key = \(key) AND \(involves(person))").first else {
      throw Self.missing
    }
    return booking
  }

  func find(_ key: BookingKey) throws -> Booking? { try matching("key = \(key)").first }

  /// Newest first, on either side of the call.
  package func page(
    involving person: MemberKey?, state: Booking.State?, before cursor: BookingKey?, limit: Int
  ) throws -> [BookingSummary] {
    try matching(
      """
      \(involves(person)) AND \("current_state", ifGiven: state)
        AND key < \(cursor?.rawValue ?? .max) ORDER BY key DESC LIMIT \(limit)
      """
    ).map(\.summary)
  }

  func report(on member: SettledMember) throws -> BookingsReport {
    let ahead: SQL = "member = \(member.key) AND \(Booking.isLive) AND starts_at > \(now)"
    return BookingsReport(upcoming: try matching("\(ahead) ORDER BY starts_at").map(\.summary))
  }

  static let missing: Refusal = .init(.missing, "booking_not_found", "there is no such booking")

  /// The query itself reports overdue requests as expired and overdue calls as completed, so that a
  /// coach's list is right without settling every member on it.
  func matching(_ condition: SQL) throws -> [Booking] {
    try db.all(
      """
      SELECT *,
        CASE WHEN expires_at <= \(now) THEN 'expired' WHEN completes_at <= \(now) THEN 'completed'
          ELSE state END AS current_state,
        (SELECT id FROM pacer_members WHERE key = b.member) AS member_id,
        (SELECT id FROM pacer_members WHERE key = b.coach) AS coach_id
      FROM pacer_bookings b WHERE \(condition)
      """, as: Booking.init)
  }

  func involves(_ person: MemberKey?) -> SQL {
    guard let person else { return "1" }
    return "(member = \(person) OR coach = \(person))"
  }

  private func refuseClash(of member: MemberKey, from start: Instant, to end: Instant) throws {
    let clashes: [Booking] = try matching(
      "\(involves(member)) AND \(Booking.isLive) AND starts_at < \(end) AND ends_at > \(start)")
    guard let clash = clashes.first else { return }
    throw Refusal(
      .conflict, "already_booked", "the member has another call at that time",
      details: ["booking": clash.key])
  }

  /// Limits requests per day, because booking and then cancelling uses no quota but sends the coach
  /// two messages.
  private func limitRequests(of member: MemberKey) throws {
    let most: Int = settings.bookings.requestsPerDay
    let recent: [Instant] = try db.all(
      """
      SELECT requested_at FROM pacer_bookings
      WHERE member = \(member) AND requested_at > \(now - .days(1)) ORDER BY key DESC LIMIT \(most)
      """)
    guard recent.count == most, let oldest = recent.last else { return }
    throw Refusal(
      .limited, "too_many_bookings", "a member makes at most \(most.counting("request")) a day",
      retryAt: oldest + .days(1))
  }
}

extension Scope {
  package var bookings: Bookings { Bookings(scope: self) }
}
