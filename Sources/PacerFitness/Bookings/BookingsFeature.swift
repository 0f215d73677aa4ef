import PacerMembers
import PacerStore

extension Feature {
  /// Coaches' hours, and the calls that members book in them.
  static let bookings: Feature = .init(
    "Bookings", settings: [BookingSettings.self],
    tables: [
      OwnedTable(
        "pacer_bookings",
        [.history, DataLink.link("coach").erased(by: "coach = NULL, link = NULL").exported],
        personal: ["link"], anonymised: .changed("link = NULL")),
      OwnedTable("pacer_slots", [.history]),
      OwnedTable("pacer_availability", personal: ["link"], anonymised: .changed("link = NULL")),
    ],
    backfills: [
      FeatureBackfill("open-calls", format: 2) { try $1.bookings.scheduleClosing(for: $0.key) }
    ],
    rules: [.bookingExpiry, .bookingReminder, .bookingEnd, .bookingCompletion, .coachSlots],
    events: [
      EventKind("booking.approved", "The call at {starts_at} was approved."),
      EventKind("booking.cancelled", "The call at {starts_at} was cancelled."),
      EventKind(
        "booking.coach_no_show",
        "The coach missed the call at {starts_at}, and it was given back."),
      EventKind("booking.completed", "The call at {starts_at} was completed."),
      EventKind(
        "booking.ended", job: "booking-close",
        "The call at {starts_at} ended, and its coach was asked to close it."),
      EventKind(
        "booking.expired", job: "booking-expiry",
        "The request for {starts_at} expired unanswered, and the call was given back."),
      EventKind("booking.link_changed", "The link to the call at {starts_at} was changed."),
      EventKind("booking.member_no_show", "The member missed the call at {starts_at}."),
      EventKind(
        "booking.rejected", "The request for {starts_at} was rejected, and the call was given back."
      ),
      EventKind(
        "booking.reminded", job: "booking-reminder",
        "Both sides were reminded of the call at {starts_at}."),
      EventKind("booking.requested", "Asked for a call at {starts_at}."),
      EventKind(
        "booking.shortened",
        "The call at {starts_at} was cut to {minutes} minutes, after a downgrade."),
      EventKind(
        "slots.added", job: "coach-slots", "Slots were added from the weekly hours: {slots}."),
    ],
    notices: [
      Notice.bookingUpdate, Notice.bookingReminder, Notice.bookingShortened, Notice.bookingLink,
      Notice.bookingClose,
    ],
    invariants: [
      Invariant("booking-expiry", "with a pending request that would never expire") { _ in
        """
        EXISTS (SELECT 1 FROM pacer_bookings
          WHERE member = m.key AND state = 'pending' AND expires_at IS NULL)
        """
      } repair: { member, scope in
        try scope.db.run(
          """
          UPDATE pacer_bookings SET expires_at = starts_at
          WHERE member = \(member.key) AND state = 'pending'
          """)
      },
      // Until the backfill is done, an upgraded store is expected to have some.
      Invariant("booking-close", "with an approved call that would never complete") { _ in
        """
        EXISTS (SELECT 1 FROM pacer_bookings WHERE member = m.key AND \(Booking.lacksCompletion))
        AND NOT EXISTS (SELECT 1 FROM pacer_meta WHERE key = 'open-calls_cursor' AND value NOT NULL)
        """
      } repair: {
        try $1.bookings.scheduleClosing(for: $0.key)
      },
    ],
    report: [ReportSection("bookings") { try $1.bookings.report(on: $0) }],
    hooks: [
      .on(TierChanged.self) { change, scope in
        if !change.isUpgrade {
          try scope.bookings.trim(of: change.before, to: change.tier)
        }
      },
      .on(QuotaPeriodsMoved.self) { try $1.callAllowance.countBookedCalls(of: $0.members) },
      .on(MemberDeleted.self) {
        try $1.bookings.cancelAll(involving: $0.member, because: .deletion)
      },
      .on(MemberSuspended.self) {
        try $1.bookings.cancelAll(involving: $0.member, because: .staff)
      },
      .on(MemberUndeleted.self) { try $1.slots.refill(for: $1.members.get($0.member)) },
      .on(RoleChanged.self) { change, scope in
        let person: Member = try scope.members.get(change.member)
        if person.role == .member { try scope.bookings.cancelAll(coachedBy: person.key) }
        try scope.slots.refill(for: person)
      },
      .on(ZoneChanged.self) { try $1.slots.refill(for: $0.member) },
      .on(ZoneDataChanged.self) { try $1.slots.refill(for: $0.member) },
    ])
}
