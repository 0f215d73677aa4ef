import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

extension Bookings {
  /// Fits the calls from `time` on to a lower tier. In each quota period the earliest are kept.
  func trim(of member: Member, to tier: Tier, from time: Instant) throws {
    let perks: Perks = try scope.tiers.perks(of: tier)
    // As of `time`, so that a request which has expired since is still seen as pending.
    let then: Bookings = scope.at(time).bookings
    let coming: [Booking] = try then.matching(
      """
      member = \(member.key) AND \(Booking.isLive) AND starts_at >= \(time)
      ORDER BY starts_at DESC
      """
    )
    var kept: [Booking] = []
    for booking in coming {
      if try scope.quotas.isOverbooked(at: booking.startsAt, by: member, on: perks) {
        try move(booking, to: .cancelled, at: time)
      } else {
        kept.append(booking)
      }
    }
    let length: Span = .minutes(perks.callMinutes)
    for booking in kept.reversed() where booking.endsAt - booking.startsAt > length {
      let end: Instant = booking.startsAt + length
      try db.run(
        "UPDATE pacer_bookings SET ends_at = \(end) WHERE key = \(booking.key)"
      )
      try publish(
        booking, as: "booking.shortened", with: .bookingShortened, at: time,
        worthSendingUntil: booking.startsAt, noting: ["minutes": perks.callMinutes])
    }
  }
}

extension Notice {
  static let bookingShortened: Notice = Notice(MessageKind("booking-shortened"), isTimely: true) {
    values, _, scope in
    try !scope.bookings.matching("key = \(values["booking"].int) AND \(Booking.isLive)").isEmpty
  }
}
