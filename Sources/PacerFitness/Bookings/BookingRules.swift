import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Ends a request that is still pending at its start, and gives the call back.
struct BookingExpiry: Rule {
  let job: JobName = "booking-expiry"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_bookings", column: "expires_at")
  let rank: Int? = Rank.booking
  let explanation: String =
    "A request for a call expires at its start if still pending, and is given back."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let booking: Booking = try scope.bookings.get(BookingKey(rawValue: deadline.item))
    try scope.bookings.move(booking, to: .expired, at: deadline.dueAt)
  }
}

/// Tells both sides that an approved call is near.
struct BookingReminder: Rule {
  let job: JobName = "booking-reminder"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_bookings", column: "reminds_at")
  let rank: Int? = Rank.booking
  let explanation: String = "Member and coach are reminded of an approved call."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let booking: Booking = try scope.bookings.get(BookingKey(rawValue: deadline.item))
    try scope.db.run("UPDATE pacer_bookings SET reminds_at = NULL WHERE key = \(booking.key)")
    try scope.bookings.publish(
      booking, as: "booking.reminded", with: .bookingReminder, at: deadline.dueAt,
      worthSendingUntil: booking.startsAt)
  }
}

/// Adds a day of slots at each of a coach's midnights, and clears those that have passed.
struct CoachSlots: Rule {
  let job: JobName = "coach-slots"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_availability", column: "extends_at")
  let rank: Int? = Rank.rest
  let explanation: String = "More slots are made from the coach's weekly hours."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let coach: Member = try scope.members.get(MemberKey(rawValue: deadline.item))
    let added: Int = try scope.slots.refill(for: coach)
    guard added > 0 else { return }
    try scope.db.events.record(
      "slots.added", member: coach.key, dueAt: deadline.dueAt, ["slots": added])
  }
}
