import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct AvailabilityReport: Record {
  @Inline var availability: Availability
  let timezone: Zone
  let link: JoinLink?
  /// They stand until someone cancels or rejects them.
  let bookingsInTimeOff: [BookingSummary]
}

extension Slots {
  /// Changes what is given, and makes the slots match at once. Booked ones stay.
  package func setAvailability(
    of key: MemberKey, hours: WeeklyHours?, slotMinutes: Int?, capacity: Int?,
    dates: DateEdits = .init(), link: JoinLink.Edit? = nil, by actor: Actor
  ) throws -> AvailabilityReport {
    let coach: SettledMember = try scope.settled(key)
    guard coach.takesCalls else {
      throw Refusal(.invalid, "coach_not_found", "\(coach.id.rawValue.quoted) is not a coach")
    }
    let before: Availability = try current(of: coach)
    var after: Availability = before
    after.hours = hours ?? before.hours
    after.slotMinutes = try slotMinutes?.within(Self.minutes) ?? before.slotMinutes
    after.capacity = try capacity?.within(Self.capacities) ?? before.capacity
    try after.hours.requireRoom(forMinutes: after.slotMinutes)
    try dates.apply(to: &after, in: coach.zone, at: now, limits: settings.bookings)
    let oldLink: JoinLink? = try standingLink(of: key)
    let newLink: JoinLink? = try link.map { try $0.link(within: settings.bookings) } ?? oldLink
    try db.run(
      """
      REPLACE INTO pacer_availability
        (member, hours, slot_minutes, capacity, extends_at, single_slots, time_off, link)
      VALUES (\(key), \(after.hours), \(after.slotMinutes), \(after.capacity), \(now),
        \(after.singleSlots.json), \(after.timeOff.json), \(newLink))
      """)
    try refill(for: coach)
    try db.audit.record(
      "availability.edit", on: "availability", by: actor, about: key, before: before.json,
      after: after.json.merging(newLink == oldLink ? [:] : ["link_changed": true]))
    if newLink != oldLink { try scope.bookings.replace(oldLink, with: newLink, inCallsOf: key) }
    return try report(on: coach)
  }

  package func report(on coach: SettledMember) throws -> AvailabilityReport {
    let availability: Availability = try current(of: coach)
    let away: Stretches = availability.absences(in: coach.zone)
    let coming: [Booking] =
      availability.timeOff.isEmpty
      ? []
      : try scope.bookings.matching(
        """
        coach = \(coach.key) AND current_state IN ('pending', 'approved') AND ends_at > \(now)
        ORDER BY starts_at, key
        """)
    return AvailabilityReport(
      availability: availability, timezone: coach.zone, link: try standingLink(of: coach.key),
      bookingsInTimeOff: coming.filter { away.overlap($0.time) }.map(\.summary))
  }

  func availability(of coach: MemberKey) throws -> Availability? {
    try db.first(
      "SELECT * FROM pacer_availability WHERE member = \(coach)", as: Availability.init(row:))
  }

  func standingLink(of coach: MemberKey) throws -> JoinLink? {
    try db.value("SELECT link FROM pacer_availability WHERE member = \(coach) AND link IS NOT NULL")
  }

  private func current(of coach: Member) throws -> Availability {
    try availability(of: coach.key)?.withoutPast(at: now, in: coach.zone) ?? Availability()
  }
}
