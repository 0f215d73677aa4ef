import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Bookings {
  /// Changes the link of an approved call, and tells both sides.
  func setLink(_ link: JoinLink?, of booking: Booking) throws {
    try db.run("UPDATE pacer_bookings SET link = \(link) WHERE key = \(booking.key)")
    try record("booking.link_changed", of: booking, ["has_link": link != nil])
    try tell(Booking.Side.allCases, of: booking, with: .bookingLink, until: booking.endsAt)
  }

  /// Passes a change of a coach's standing link on to the calls that have no link of their own.
  func replace(_ old: JoinLink?, with new: JoinLink?, inCallsOf coach: MemberKey) throws {
    let usingIt: SQL = "state = 'approved' AND ends_at > \(now) AND link IS \(old)"
    for found in try matching("coach = \(coach) AND \(usingIt)") {
      // Settling may cancel or shorten the call.
      _ = try scope.settled(found.member)
      for booking in try matching("key = \(found.key) AND \(usingIt)") {
        try setLink(new, of: booking)
      }
    }
  }
}
