import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Rule<Scope> {
  /// Ends a request that is still pending at its start, and gives the call back.
  static let bookingExpiry: Rule = .init(
    job: "booking-expiry", table: "pacer_bookings", column: "expires_at", rank: .booking,
    "A request for a call expires at its start if still pending, and is given back."
  ) { deadline, scope in
    let booking: Booking = try scope.bookings.get(BookingKey(rawValue: deadline.item))
    try scope.bookings.move(booking, to: .expired, because: .time)
  }

  /// Tells both sides that an approved call is near.
  static let bookingReminder: Rule = .init(
    job: "booking-reminder", table: "pacer_bookings", column: "reminds_at", rank: .booking,
    "Member and coach are reminded of an approved call."
  ) { deadline, scope in
    let booking: Booking = try scope.bookings.get(BookingKey(rawValue: deadline.item))
    try scope.db.run("UPDATE pacer_bookings SET reminds_at = NULL WHERE key = \(booking.key)")
    try scope.bookings.record("booking.reminded", of: booking)
    try scope.bookings.tell(
      Booking.Side.allCases, of: booking, with: .bookingReminder, until: booking.startsAt)
  }

  static let bookingEnd: Rule = .init(
    job: "booking-close", table: "pacer_bookings", column: "asks_at", rank: .booking,
    "The coach is asked to close a call that has ended, unless it is closed first."
  ) { deadline, scope in
    try scope.bookings.askToClose(scope.bookings.get(BookingKey(rawValue: deadline.item)))
  }

  static let bookingCompletion: Rule = .init(
    job: "booking-close", table: "pacer_bookings", column: "completes_at", rank: .booking,
    "A call completes by itself, unless it is closed first."
  ) { deadline, scope in
    let booking: Booking = try scope.bookings.get(BookingKey(rawValue: deadline.item))
    try scope.bookings.move(booking, to: .completed, because: .time)
  }

  /// Adds a day of slots at each of a coach's midnights, and clears those that have passed.
  static let coachSlots: Rule = .init(
    job: "coach-slots", table: "pacer_availability", column: "extends_at", rank: .rest,
    "More slots are made from the coach's weekly hours."
  ) { deadline, scope in
    let coach: Member = try scope.members.get(MemberKey(rawValue: deadline.item))
    let added: Int = try scope.slots.refill(for: coach)
    guard added > 0 else { return }
    try scope.record(
      "slots.added", about: coach.key, ["slots": added])
  }
}
