import PacerDelivery
import PacerEngine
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
    guard state == .cancelled || person == nil || person == booking.coach else {
      throw Self.missing
    }
    guard state != booking.state else { return booking }
    try check(booking, canBecome: state)
    try db.audit.record(
      "booking.edit", on: key.description, by: actor, member: booking.member,
      before: booking.state.json, after: state.json)
    return try move(booking, to: state, at: now)
  }

  /// Calls off what is ahead for a member or coach who is leaving.
  func cancelAll(involving person: MemberKey) throws {
    for booking in try matching("\(involves(person)) AND \(Booking.isLive) AND starts_at > \(now)")
    {
      _ = try scope.settled(booking.member)
      try move(get(booking.key), to: .cancelled, at: now)
    }
  }

  @discardableResult
  func move(_ booking: Booking, to state: Booking.State, at time: Instant) throws -> Booking {
    // An approval within the last hour is reminder enough.
    let reminder: Instant = booking.startsAt - settings.bookings.reminder
    try db.run(
      """
      UPDATE pacer_bookings SET state = \(state), expires_at = NULL,
        reminds_at = \(state == .approved && reminder > time ? reminder : nil),
        is_ahead = \(booking.isAhead && !state.givesCallBack)
      WHERE key = \(booking.key)
      """)
    if state.givesCallBack && !booking.isAhead {
      try scope.quotas.addCalls(-1, at: booking.startsAt, for: booking.member)
    }
    if state.givesCallBack && booking.startsAt > now { try scope.slots.release(booking.slot) }
    let moved: Booking = try get(booking.key)
    try announce(moved, at: time)
    if state == .completed, let coach = booking.coach {
      try scope.ratings.completeCall("booking-\(booking.key)", of: booking.member, with: coach)
    }
    return moved
  }

  func announce(_ booking: Booking, at time: Instant) throws {
    let name: String = booking.state == .pending ? "requested" : booking.state.rawValue
    try publish(
      booking, as: EventType(rawValue: "booking.\(name)"), with: .bookingUpdate, at: time,
      worthSendingUntil: [.pending, .approved].contains(booking.state)
        ? booking.startsAt : max(time, booking.startsAt) + .days(1))
  }

  /// Records the event and tells both sides.
  func publish(
    _ booking: Booking, as type: EventType, with notice: Notice, at time: Instant,
    worthSendingUntil end: Instant, noting details: JSON = [:]
  ) throws {
    let call: JSON = ["booking": booking.key, "starts_at": booking.startsAt]
    let values: JSON = call.merging(details)
    try db.events.record(
      type, member: booking.member, dueAt: time, values.merging(["coach": booking.coachID]))
    let sides: [(Booking.Side, MemberKey?)] = [(.member, booking.member), (.coach, booking.coach)]
    for case (let side, let key?) in sides {
      try scope.notify(
        scope.members.get(key), of: notice, values.merging(["state": booking.state, "side": side]),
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
    guard isOutcome != (now >= booking.startsAt) else { return }
    throw isOutcome
      ? Refusal(
        .conflict, "call_not_started",
        "the call has no outcome until it starts at \(booking.startsAt)")
      : Refusal(.conflict, "call_started", "the call started at \(booking.startsAt)")
  }
}

extension Notice {
  static let bookingUpdate: Notice = booking("booking-update")
  static let bookingReminder: Notice = booking("booking-reminder")

  private static func booking(_ name: String) -> Notice {
    Notice(MessageKind(name), isTimely: true) { values, _, scope in
      try scope.bookings.matching("key = \(values["booking"].int)").first?.state.json
        == values["state"]
    }
  }
}
