import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Bookings {
  /// Takes a booking to `state`. Either side may cancel; the rest is for its coach. With no
  /// `person`, it is a key or an admin acting. Asking again changes nothing.
  package func mark(
    _ key: BookingKey, as state: Booking.State, on person: MemberKey?, by actor: Actor
  ) throws -> Booking {
    _ = try scope.settled(get(key, involving: person).member)
    let booking: Booking = try get(key)
    let mayDecide: Bool = person == nil || person == booking.coach
    guard state == .cancelled || mayDecide else {
      throw Self.missing
    }
    guard state != booking.state else { return booking }
    try check(booking, canBecome: state)
    try db.audit.record(
      "booking.edit", on: key.description, by: actor, about: booking.member,
      before: booking.state.json, after: state.json)
    return try move(booking, to: state)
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
        try move(booking, to: .cancelled)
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
        booking, as: "booking.shortened", with: .bookingShortened,
        worthSendingUntil: booking.startsAt, minutes: perks.callMinutes)
    }
  }

  /// Calls off what is ahead for a member or coach who is leaving.
  func cancelAll(involving person: MemberKey) throws {
    for booking in try matching("\(involves(person)) AND \(Booking.isLive) AND starts_at > \(now)")
    {
      _ = try scope.settled(booking.member)
      try move(get(booking.key), to: .cancelled)
    }
  }

  @discardableResult
  func move(_ booking: Booking, to state: Booking.State) throws -> Booking {
    // If the reminder time has already passed, the message about the approval serves as the
    // reminder.
    let reminder: Instant = booking.startsAt - settings.bookings.reminder
    try db.run(
      """
      UPDATE pacer_bookings SET state = \(state), expires_at = NULL,
        reminds_at = \(state == .approved && reminder > now ? reminder : nil),
        is_ahead = \(booking.isAhead && !state.givesCallBack)
      WHERE key = \(booking.key)
      """)
    if state.givesCallBack && !booking.isAhead {
      try scope.quotas.addCalls(-1, at: booking.startsAt, for: booking.member)
    }
    if state.givesCallBack && booking.startsAt > db.now { try scope.slots.release(booking.slot) }
    let moved: Booking = try get(booking.key)
    try announce(moved)
    if state == .completed, let coach = booking.coach {
      try scope.ratings.completeCall("booking-\(booking.key)", of: booking.member, with: coach)
    }
    return moved
  }

  func announce(_ booking: Booking) throws {
    let name: String = booking.state == .pending ? "requested" : booking.state.rawValue
    try publish(
      booking, as: EventType(rawValue: "booking.\(name)"), with: .bookingUpdate,
      worthSendingUntil: [.pending, .approved].contains(booking.state)
        ? booking.startsAt : max(now, booking.startsAt) + .days(1))
  }

  /// Records the event and tells both sides.
  func publish(
    _ booking: Booking, as type: EventType, with notice: Notice<BookingValues>,
    worthSendingUntil end: Instant, minutes: Int? = nil
  ) throws {
    let call = BookedCall(
      booking: booking.key, startsAt: booking.startsAt, minutes: minutes)
    try scope.record(type, about: booking.member, call.json.merging(["coach": booking.coachID]))
    let sides: [(Booking.Side, MemberKey?)] = [(.member, booking.member), (.coach, booking.coach)]
    for case (let side, let key?) in sides {
      try scope.notify(
        scope.members.get(key), of: notice,
        BookingValues(call: call, state: booking.state, side: side),
        expiresAt: end)
    }
  }

  private func check(_ booking: Booking, canBecome state: Booking.State) throws {
    let isOutcome: Bool = [.completed, .memberNoShow, .coachNoShow].contains(state)
    let sources: [Booking.State] =
      switch state {
      case .approved, .rejected: [.pending]
      case .cancelled: [.pending, .approved]
      case .completed, .memberNoShow, .coachNoShow: [.approved]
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

struct BookedCall: Record {
  let booking: BookingKey
  let startsAt: Instant
  /// What it was cut to.
  @Omitted var minutes: Int?
}

struct BookingValues: Record {
  @Inline var call: BookedCall
  let state: Booking.State
  let side: Booking.Side
}

extension Notice<BookingValues> {
  static let bookingUpdate: Notice = whileInState("booking-update")
  static let bookingReminder: Notice = whileInState("booking-reminder")
  static let bookingShortened: Notice = .init(MessageKind("booking-shortened"), isTimely: true) {
    values, _, scope in
    try !scope.bookings.matching("key = \(values.call.booking) AND \(Booking.isLive)").isEmpty
  }

  private static func whileInState(_ name: String) -> Notice {
    Notice(MessageKind(name), isTimely: true) { values, _, scope in
      try scope.bookings.matching("key = \(values.call.booking)").first?.state == values.state
    }
  }
}
