import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Bookings {
  /// Takes a booking to `state`. Either side may cancel; the rest is for its coach. With no
  /// `person`, it is a key or an admin acting. Asking again changes nothing but the `link`.
  package func mark(
    _ key: BookingKey, as state: Booking.State, link edit: JoinLink.Edit? = nil,
    on person: MemberKey?, by actor: Actor
  ) throws -> Booking {
    _ = try scope.settled(get(key, involving: person).member)
    let booking: Booking = try get(key)
    let mayDecide: Bool = person == nil || person == booking.coach
    guard state == .cancelled || mayDecide else {
      throw Self.missing
    }
    guard edit == nil || state == .approved else {
      throw Failure.input("only an approved call has a link", remedy: "Leave the link out.")
    }
    let link: JoinLink? = try edit?.link(within: settings.bookings)
    guard state != booking.state else {
      guard edit != nil, link != booking.link else { return booking }
      try db.audit.record("booking.link", on: key.description, by: actor, about: booking.member)
      try setLink(link, of: booking)
      return try get(key)
    }
    try check(booking, canBecome: state)
    try db.audit.record(
      "booking.edit", on: key.description, by: actor, about: booking.member,
      before: booking.state.json, after: state.json)
    return try move(
      booking, to: state, because: person == nil ? .staff : mayDecide ? .coach : .member,
      link: edit == nil ? booking.coach.flatMap(scope.slots.standingLink) : link)
  }

  /// Fits the calls ahead to a lower tier. In each quota period the earliest are kept.
  func trim(of member: Member, to tier: Tier) throws {
    let perks: Perks = try scope.tiers.perks(of: tier)
    let coming: [Booking] = try matching(
      """
      member = \(member.key) AND \(Booking.isLive) AND starts_at >= \(now)
      ORDER BY starts_at DESC
      """
    )
    var kept: [Booking] = []
    for booking in coming {
      if try scope.callAllowance.isOverbooked(at: booking.startsAt, by: member, on: perks) {
        try move(booking, to: .cancelled, because: .downgrade)
      } else {
        kept.append(booking)
      }
    }
    let length: Span = .minutes(perks.callMinutes)
    for booking in kept.reversed() where booking.endsAt - booking.startsAt > length {
      try shorten(booking, to: booking.startsAt + length)
    }
  }

  /// Calls off what is ahead for a member or coach who can no longer take part.
  func cancelAll(involving person: MemberKey, because cause: Booking.Cause) throws {
    try cancelAll(where: involves(person), because: cause)
  }

  func cancelAll(coachedBy coach: MemberKey) throws {
    try cancelAll(where: "coach = \(coach)", because: .staff)
  }

  /// Calls that have begun close as usual. What is due for them is settled now, so that a purge
  /// cannot overtake it.
  private func cancelAll(where condition: SQL, because cause: Booking.Cause) throws {
    for found in try matching("\(condition) AND \(Booking.isLive) ORDER BY key") {
      _ = try scope.settled(found.member)
      let booking: Booking = try get(found.key)
      guard booking.state.isLive, booking.startsAt > now else { continue }
      try move(booking, to: .cancelled, because: cause)
    }
  }

  /// `link` is kept only by a call that is approved.
  @discardableResult
  func move(
    _ booking: Booking, to state: Booking.State, because cause: Booking.Cause, link: JoinLink? = nil
  ) throws -> Booking {
    let isApproved: Bool = state == .approved
    // If the reminder time has already passed, the message about the approval serves as the
    // reminder.
    let reminder: Instant = booking.startsAt - settings.bookings.reminder
    try db.run(
      """
      UPDATE pacer_bookings SET state = \(state), expires_at = NULL,
        reminds_at = \(isApproved && reminder > now ? reminder : nil),
        asks_at = \(isApproved ? booking.endsAt : nil),
        completes_at = \(isApproved ? completion(of: booking) : nil),
        link = \(isApproved ? link : nil), is_assumed = \(state == .completed && cause == .time),
        is_ahead = \(booking.isAhead && !state.givesCallBack)
      WHERE key = \(booking.key)
      """)
    if state.givesCallBack && !booking.isAhead {
      try scope.quotas.addCalls(-1, at: booking.startsAt, for: booking.member)
    }
    if state.givesCallBack && booking.startsAt > db.now { try scope.slots.release(booking.slot) }
    let moved: Booking = try get(booking.key)
    try announce(moved, because: cause)
    try updatePrompt(for: moved)
    return moved
  }

  private func shorten(_ booking: Booking, to end: Instant) throws {
    let cut: Int64 = (booking.endsAt - end).milliseconds
    try db.run(
      """
      UPDATE pacer_bookings
      SET ends_at = \(end), asks_at = asks_at - \(cut), completes_at = completes_at - \(cut)
      WHERE key = \(booking.key)
      """)
    let shorter: Booking = try get(booking.key)
    try record("booking.shortened", of: shorter, ["minutes": shorter.minutes])
    try tell(
      Booking.Side.allCases, of: shorter, with: .bookingShortened, because: .downgrade,
      until: shorter.startsAt)
  }

  private func check(_ booking: Booking, canBecome state: Booking.State) throws {
    let isOutcome: Bool = state == .completed || state.isNoShow
    let sources: [Booking.State] =
      switch state {
      case .approved, .rejected: [.pending]
      case .cancelled: [.pending, .approved]
      case .completed: [.approved]
      case .memberNoShow, .coachNoShow: booking.isAssumed ? [.completed] : [.approved]
      case .pending, .expired: []
      }
    guard sources.contains(booking.state) else {
      throw Refusal(
        .conflict, "booking_state_conflict",
        "the booking is \(booking.state.rawValue), so it cannot become \(state.rawValue)",
        details: ["state": booking.state])
    }
    let hasStarted: Bool = now >= booking.startsAt
    guard isOutcome != hasStarted else { return }
    throw isOutcome
      ? Refusal(
        .conflict, "call_not_started",
        "the call has no outcome until it starts at \(booking.startsAt)")
      : Refusal(.conflict, "call_started", "the call started at \(booking.startsAt)")
  }
}
