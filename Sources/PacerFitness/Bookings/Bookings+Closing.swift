import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// What becomes of an approved call once it is over.
extension Bookings {
  /// When a call that nobody closes completes by itself.
  func completion(of booking: Booking) -> Instant { booking.endsAt + settings.bookings.closeAfter }

  func askToClose(_ booking: Booking) throws {
    try db.run("UPDATE pacer_bookings SET asks_at = NULL WHERE key = \(booking.key)")
    try record("booking.ended", of: booking, ["completes_at": booking.completesAt])
    // Someone who is no longer a coach could not close it.
    guard try booking.coach.map(scope.members.get)?.role != .member else { return }
    try tell([.coach], of: booking, with: .bookingClose, until: booking.completesAt ?? now)
  }

  /// Keeps the member's rating prompt in step with a call that has just changed state.
  func updatePrompt(for booking: Booking) throws {
    let call: String = "booking-\(booking.key)"
    if booking.state.isNoShow { try scope.ratings.withdraw(aboutCall: call, of: booking.member) }
    guard booking.state == .completed, let key = booking.coach else { return }
    let (member, coach): (Member, Member) = try (
      scope.members.get(booking.member), scope.members.get(key)
    )
    guard try !hasLeft(member), try !hasLeft(coach) else { return }
    try scope.ratings.ask(member, about: coach, after: .call, occasion: call)
  }

  /// Gives deadlines to the approved calls that have none, as those of format 1. One whose time is
  /// long past completes in silence, since nobody wants mail about it now.
  func scheduleClosing(for member: MemberKey) throws {
    for booking in try matching("member = \(member) AND \(Booking.lacksCompletion)") {
      let due: Instant = completion(of: booking)
      guard due <= now else {
        try db.run(
          """
          UPDATE pacer_bookings SET asks_at = ends_at, completes_at = \(due)
          WHERE key = \(booking.key)
          """)
        continue
      }
      try db.run(
        """
        UPDATE pacer_bookings
        SET state = 'completed', is_assumed = 1, reminds_at = NULL, asks_at = NULL, link = NULL
        WHERE key = \(booking.key)
        """)
      try scope.at(due).bookings.record(
        "booking.completed", of: booking, ["cause": Booking.Cause.time])
    }
  }

  /// Goes by the time of the deletion, since a deadline from before it may be settled after it.
  private func hasLeft(_ person: Member) throws -> Bool {
    try person.status == .deleted && scope.privacy.status(of: person.key).requestedAt <= now
  }
}
