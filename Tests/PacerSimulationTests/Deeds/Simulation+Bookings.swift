import PacerMembers
import PacerTime

extension Simulation {
  /// A coach changes their hours, and a member asks for a slot: often a near one, or a taken one.
  func book(as key: Int64) throws {
    let coaches: [Int64] = checker.studio.coaches
    guard !coaches.isEmpty else { return }
    let coach: Int64 = dice.pick(coaches)
    if activeMembers.contains(coach),
      checker.people[coach]?.diary?.offered.isEmpty != false || coach == key && dice.chance(50)
    {
      try setHours(of: coach)
    }
    guard !coaches.contains(key) else { return }
    for _ in 0..<dice.roll(1...2) {
      guard let diary = checker.studio.person(coach)?.diary, !diary.offered.isEmpty else { return }
      let offered: [Range<Instant>] = diary.offered.sorted { $0.lowerBound < $1.lowerBound }
      let taken: [Range<Instant>] = diary.booked.suffix(2)
      let slot: Range<Instant> = dice.pick(
        dice.pick(weighted: [
          (4, Array(offered.prefix(4))), (3, offered), (taken.isEmpty ? 0 : 3, taken),
        ]))
      let before: Int = checker.studio.bookings
      try ask(.book(coach: coach, slot: slot), of: key)
      guard checker.studio.bookings > before, dice.chance(80) else { continue }
      let state: Person.Booking.State = dice.pick(weighted: [(6, .approved), (1, .rejected)])
      try ask(.mark(booking: before + 1, as: state), of: key)
      if dice.chance(30) {
        try ask(.mark(booking: before + 1, as: dice.pick([.cancelled, .completed])), of: key)
      }
      if checker.people[key]?.tier != 0, dice.chance(50) { try ask(.refund, of: key) }
      if dice.chance(10), activeMembers.contains(coach) { try setHours(of: coach) }
    }
  }

  /// Mostly a step that the booking can take, on anyone's.
  func decideBooking() throws {
    if dice.chance(40), try correctCompletedCall() { return }
    let calls: [(id: Int, member: Int64, booking: Person.Booking)] = checker.studio.coaches
      .flatMap(checker.studio.calls(with:)).filter { activeMembers.contains($0.member) }
    guard !calls.isEmpty else { return }
    let call: (id: Int, member: Int64, booking: Person.Booking) = dice.pick(calls)
    let early: [Person.Booking.State] = [.approved, .rejected, .cancelled, .cancelled]
    let late: [Person.Booking.State] = [.completed, .memberNoShow, .coachNoShow]
    let isLate: Bool = (call.booking.start <= now) != dice.chance(25)
    let state: Person.Booking.State = dice.pick(isLate ? late : early)
    try ask(.mark(booking: call.id, as: state), of: call.member)
    // Its rating prompt is still open now, as it seldom is by the next turn.
    if state == .completed, dice.chance(40) { _ = try correctCompletedCall() }
  }

  /// Reports a no-show for the newest call that has completed. False if there is none.
  private func correctCompletedCall() throws -> Bool {
    let completed: [(id: Int, member: Int64)] = activeMembers.flatMap { member in
      (checker.people[member]?.bookings ?? [:]).filter { $1.state == .completed }.keys.map {
        ($0, member)
      }
    }
    guard let call = completed.max(by: { $0.id < $1.id }) else { return false }
    try ask(.mark(booking: call.id, as: dice.pick([.memberNoShow, .coachNoShow])), of: call.member)
    return true
  }

  /// Some stretches hold the hours that the clocks skip or repeat.
  private func setHours(of coach: Int64) throws {
    let hours = Person.Hours(
      weekdays: dice.chance(10) ? [] : someWeekdays(),
      minutes: dice.pick([0..<210, 540..<660, 555..<645, 1320..<1440, 1350..<1620]),
      slotMinutes: dice.pick([20, 50, 60, 90]), capacity: dice.roll(1...2),
      dayOff: dice.chance(30) ? Almanac.day(of: now, in: .utc) + dice.roll(2...9) : nil)
    try ask(.setHours(hours), of: coach)
  }
}
