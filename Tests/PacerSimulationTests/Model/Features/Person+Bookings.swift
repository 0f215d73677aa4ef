import PacerFitness
import PacerMembers
import PacerTime

/// A member's side of bookings.
extension Person {
  struct Booking {
    enum State: String {
      case pending, approved, rejected, cancelled, expired, completed
      case memberNoShow = "member_no_show"
      case coachNoShow = "coach_no_show"
    }

    /// Where its call is counted.
    enum Charge: Equatable {
      case ahead, nowhere
      case period(from: Instant)
    }

    let coach: Int64
    let slot: Range<Instant>
    var call: Range<Instant>
    var hasCoach: Bool = true
    var coachLeftAt: Instant = .latest
    var state: State = .pending
    var completedByItself: Bool = false
    var charge: Charge

    var start: Instant { slot.lowerBound }
    var isLive: Bool { state == .pending || state == .approved }
  }

  mutating func book(_ slot: Range<Instant>, with coach: Int64, as id: Int, at now: Instant) throws
  {
    let start: Instant = slot.lowerBound
    let call: Range<Instant> = slot.clamped(
      to: start..<(start + .minutes(tier(at: start) == 0 ? 15 : 25)))
    if bookings.values.contains(where: { $0.isLive && $0.call.overlaps(call) }) {
      throw Refused("already_booked")
    }
    // A later period has begun, so the slot has too, whatever the clock says now.
    guard start >= quota.start else { throw Refused("slot_not_offered") }
    let isAhead: Bool = start >= due[.reset] ?? .latest
    guard isAhead ? hasCall(at: start) : use(call: true, key: nil, at: now) else {
      throw Refused("quota_exceeded", of: "call", until: period(around: start).upperBound)
    }
    bookings[id] = Booking(
      coach: coach, slot: slot, call: call, charge: isAhead ? .ahead : .period(from: quota.start))
    due[.bookingExpiry(id)] = start
    showLife(at: now)
    announce("booking.requested", of: id, by: "booking-update", at: now)
  }

  mutating func mark(booking id: Int, as state: Booking.State, at now: Instant) throws {
    guard let booking = bookings[id] else { throw Refused("booking_not_found") }
    guard state != booking.state else { return }
    switch (booking.state, state) {
    case (.pending, .approved), (.pending, .rejected), (.pending, .cancelled),
      (.approved, .cancelled):
      guard now < booking.start else { throw Refused("call_started") }
    case (.approved, .completed), (.approved, .memberNoShow), (.approved, .coachNoShow):
      guard now >= booking.start else { throw Refused("call_not_started") }
    case (.completed, .memberNoShow), (.completed, .coachNoShow):
      guard booking.completedByItself else { throw Refused("booking_state_conflict") }
      guard now >= booking.start else { throw Refused("call_not_started") }
    default: throw Refused("booking_state_conflict")
    }
    move(booking: id, to: state, at: now)
  }

  mutating func move(booking id: Int, to state: Booking.State, at time: Instant) {
    guard let booking = bookings[id] else { return }
    bookings[id]?.state = state
    let reminder: Instant = booking.start - .hours(1)
    due[.bookingExpiry(id)] = nil
    due[.bookingReminder(id)] = state == .approved && reminder > time ? reminder : nil
    due[.callEnd(id)] = state == .approved ? booking.call.upperBound : nil
    due[.callCompletion(id)] = state == .approved ? booking.call.upperBound + .days(1) : nil
    if [.rejected, .cancelled, .expired, .coachNoShow].contains(state) {
      if booking.charge == .period(from: quota.start) { quota.calls -= 1 }
      bookings[id]?.charge = .nowhere
    }
    announce("booking." + state.rawValue, of: id, by: "booking-update", at: time)
    if state == .completed, booking.hasCoach, time < booking.coachLeftAt, !isDeleted {
      completeCall("booking \(id)", with: booking.coach, at: time)
    }
    if [.memberNoShow, .coachNoShow].contains(state) {
      withdrawPrompt(aboutCall: "booking \(id)", at: time)
    }
  }

  mutating func askToClose(booking id: Int, at time: Instant) {
    guard let booking = bookings[id] else { return }
    emit("booking.ended", id, at: time)
    tell(
      Notice(
        kind: "booking-close", coach: booking.coach, booking: id,
        expiresAt: due[.callCompletion(id)]
      ) { $0.bookings[id]?.state == .approved })
  }

  mutating func completeByItself(booking id: Int, at time: Instant) {
    bookings[id]?.completedByItself = true
    move(booking: id, to: .completed, at: time)
  }

  /// After a downgrade: the latest calls go while their period has too many, and the rest are cut.
  mutating func trimCalls(from time: Instant) {
    let coming: [(key: Int, value: Booking)] = bookings.filter { $1.isLive && $1.start >= time }
      .sorted { $0.value.start < $1.value.start }
    for (id, booking) in coming.reversed() {
      let held: Int = booking.charge == .ahead ? callsAhead(around: booking.start) : quota.calls
      guard held > limit(calls: true, onTier: tier, at: booking.start) ?? .max else { continue }
      move(booking: id, to: .cancelled, at: time)
      trimmed.append(id)
    }
    for (id, booking) in coming where bookings[id]?.isLive == true && tier == 0 {
      bookings[id]?.call = booking.call.clamped(to: booking.start..<booking.start + .minutes(15))
      guard let end = bookings[id]?.call.upperBound, end != booking.call.upperBound else {
        continue
      }
      if due[.callEnd(id)] != nil { due[.callEnd(id)] = end }
      if due[.callCompletion(id)] != nil { due[.callCompletion(id)] = end + .days(1) }
      announce("booking.shortened", of: id, by: "booking-shortened", at: time)
    }
  }

  mutating func remind(ofBooking id: Int, at time: Instant) {
    announce("booking.reminded", of: id, by: "booking-reminder", at: time)
  }

  /// A call shows as used once its period begins, unless an outage skipped that period.
  mutating func countCallsAhead() {
    for (id, booking) in bookings
    where booking.charge == .ahead && booking.start < due[.reset] ?? .latest {
      let isRunning: Bool = booking.start >= quota.start
      bookings[id]?.charge = isRunning ? .period(from: quota.start) : .nowhere
      if isRunning { quota.calls += 1 }
    }
  }

  /// Whether a later period has one left, on the tier and with the extras that they will have then.
  private func hasCall(at time: Instant) -> Bool {
    callsAhead(around: time) < limit(calls: true, onTier: tier(at: time), at: time) ?? .max
  }

  private func callsAhead(around time: Instant) -> Int {
    bookings.values.count { $0.charge == .ahead && period(around: time).contains($0.start) }
  }

  private func period(around time: Instant) -> Range<Instant> {
    var period: Range<Instant> = quota.start..<(due[.reset] ?? .latest)
    while period.upperBound <= time {
      period = period.upperBound..<endOfPeriod(from: period.upperBound)
    }
    return period
  }

  private mutating func announce(_ type: String, of id: Int, by kind: String, at time: Instant) {
    guard let booking = bookings[id] else { return }
    emit(type, id, at: time)
    let end: Instant = booking.isLive ? booking.start : max(time, booking.start) + .days(7)
    for coach in [nil, booking.coach] {
      tell(
        Notice(kind: kind, coach: coach, booking: id, expiresAt: end) {
          kind == "booking-shortened"
            ? $0.bookings[id]?.isLive == true : $0.bookings[id]?.state == booking.state
        })
    }
  }
}
