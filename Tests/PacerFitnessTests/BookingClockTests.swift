import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime
import Testing

@testable import PacerFitness

/// A clock that ran ahead is put right. 31 January 2027 is a Sunday.
struct BookingClockTests {
  let world: World
  let coach: MemberKey
  let admin = Actor(rawValue: "user:test")

  init() throws {
    world = try World(at: "2027-01-31T08:00:00Z")
    coach = try world.join("selin") { $0.role = .coach }
    try setHours()
  }

  private func setHours() throws {
    try world.write {
      try $0.slots.setAvailability(
        of: coach, hours: WeeklyHours(parsing: "sun 10:00-10:30"), slotMinutes: 30, capacity: 1,
        by: admin)
    }
  }

  private func firstFreeSlot() throws -> FreeSlot {
    try world.write {
      try #require($0.slots.free(of: $0.settled(coach), after: nil, limit: 1).first)
    }
  }

  private func book(_ slot: FreeSlot, for member: MemberKey) throws -> Booking {
    try world.write { try $0.bookings.book(slot.id, for: member) }
  }

  @Test func aBookedSlotIsNotOfferedAgain() throws {
    let booking = try book(firstFreeSlot(), for: world.join("sara"))
    try world.write { try $0.bookings.mark(booking.key, as: .approved, on: nil, by: admin) }
    try world.tick(at: "2027-02-03T08:00:00Z")
    try world.jump(to: "2027-01-31T09:00:00Z")
    try setHours()
    #expect(try firstFreeSlot().startsAt.description == "2027-02-07T10:00:00Z")
  }

  @Test func aSlotOfAnArchivedPeriodTakesNoCallFromTheRunningOne() throws {
    let sara = try world.join("sara")
    try world.jump(to: "2027-02-01T00:00:00Z")
    try world.write { try $0.settled(sara) }
    try world.jump(to: "2027-01-31T09:00:00Z")
    let refusal = #expect(throws: Refusal.self) { try book(firstFreeSlot(), for: sara) }
    #expect(refusal?.code == "slot_not_offered")
  }
}
