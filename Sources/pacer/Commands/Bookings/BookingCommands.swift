import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

struct ListBookingsCommand: Command {
  private static let state: Option = .init("state", "STATE", help: "Only in this state")
  private static let table: Table<BookingSummary> = .init(
    ["id": \.id, "state": \.state, "starts": \.startsAt, "member": \.member, "coach": \.coach],
    whenEmpty: "No bookings.")

  let manual: Manual

  init(name: String) {
    manual = Manual(
      name: name, summary: "List bookings, newest first",
      details: "--member takes either side of the call.",
      options: [.member, Self.state, .limit],
      examples: ["pacer \(name) --member selin --state pending"])
  }

  func run(_ call: Call) throws {
    let state: Booking.State? = try call.arguments.value(Self.state)
    let limit: Int = try call.limit(default: 50)
    let runtime: Runtime = try call.open()
    let person: MemberKey? = try call.member(in: runtime)
    let bookings: [BookingSummary] = try runtime.read {
      try $0.bookings.page(involving: person, state: state, before: nil, limit: limit)
    }
    try call.show(bookings, as: Self.table)
  }
}

struct AddBookingCommand: Command {
  let manual: Manual = .init(
    name: "bookings add", operands: ["MEMBER", "SLOT"], summary: "Ask for a call in a free slot",
    examples: ["pacer bookings add layla 12"])

  func run(_ call: Call) throws {
    let slot = try SlotKey(parsing: call.operands[1])
    let runtime: Runtime = try call.open()
    let member: MemberKey = try runtime.member(call.operands[0])
    try call.show(details: runtime.write { try $0.bookings.book(slot, for: member).summary })
  }
}

struct MarkBookingCommand: Command {
  private static let link: Option = .init("link", "URL", help: "The https link to join by, or none")
  private static let side: Option = .init("by", "MEMBER", help: "On behalf of its member or coach")

  let manual: Manual = .init(
    name: "bookings mark", operands: ["ID", "STATE"],
    summary: "Decide a booking, or say how it went",
    details: """
      Before the start, STATE is approved, rejected or cancelled. From the start on, it is
      completed, member_no_show or coach_no_show. A no-show also corrects a call that completed by
      itself. To change a call's link, approve it again.
      """,
    options: [link, side],
    examples: [
      "pacer bookings mark 7 approved --link https://meet.example.com/abc",
      "pacer bookings mark 7 cancelled --by layla",
    ])

  func run(_ call: Call) throws {
    let key = try BookingKey(parsing: call.operands[0])
    let state = try Booking.State(parsing: call.operands[1])
    let link: JoinLink.Edit? = try call.arguments.value(Self.link)
    let runtime: Runtime = try call.open()
    let person: MemberKey? = try call.arguments.value(Self.side).map(runtime.member)
    try call.show(
      details: runtime.write {
        try $0.bookings.mark(key, as: state, link: link, on: person, by: call.actor).summary
      })
  }
}

struct SlotsCommand: Command {
  private static let table: Table<FreeSlot> = .init(
    ["id": \.id, "starts": \.startsAt, "ends": \.endsAt, "places": \.places],
    whenEmpty: "No free slots. See the coach's status, and 'pacer bookings hours'.")

  let manual: Manual = .init(
    name: "bookings slots", operands: ["COACH"], summary: "List a coach's free slots",
    options: [.limit], examples: ["pacer bookings slots selin"])

  func run(_ call: Call) throws {
    let limit: Int = try call.limit(default: 50)
    let runtime: Runtime = try call.open()
    let coach: MemberKey = try runtime.member(call.operands[0])
    let slots: [FreeSlot] = try runtime.read(coach) {
      try $0.slots.free(of: $1, after: nil, limit: limit)
    }
    try call.show(slots, as: Self.table)
  }
}

struct HoursCommand: Command {
  private static let minutes: Option = .init("slot-minutes", "N", help: "The length of a slot")
  private static let capacity: Option = .init("capacity", "N", help: "The places in a slot")
  private static let addSlot: Option = dates("add-slot", "Offer a single slot")
  private static let removeSlot: Option = dates("remove-slot", "Take a single slot back")
  private static let addTimeOff: Option = dates("add-time-off", "Offer no slots then")
  private static let removeTimeOff: Option = dates("remove-time-off", "Take time off back")
  private static let link: Option = .init(
    "link", "URL", help: "The https link of calls that have none of their own, or none")

  private static func dates(_ name: String, _ help: String) -> Option {
    Option(name, "WHEN", help: help, mayRepeat: true)
  }

  let manual: Manual = .init(
    name: "bookings hours", operands: ["COACH", "[HOURS...]"],
    summary: "Show or set a coach's hours, single slots and time off",
    details: """
      All times are in the coach's zone; 'off' removes the weekly hours. Bookings stay, and those
      that fall in time off are listed.
      """,
    options: [minutes, capacity, addSlot, removeSlot, addTimeOff, removeTimeOff, link],
    examples: [
      "pacer bookings hours selin mon-thu 09:00-12:00, sat 22:30-02:00",
      "pacer bookings hours selin --add-slot '2027-03-05 18:00'",
      "pacer bookings hours selin --add-time-off 2027-03-08..2027-03-12",
    ])

  func run(_ call: Call) throws {
    let hours: WeeklyHours? = try call.operands.dropFirst().joined(separator: " ").nonEmpty.map {
      try WeeklyHours(parsing: $0)
    }
    let minutes: Int? = try call.arguments.value(Self.minutes, in: Slots.minutes)
    let capacity: Int? = try call.arguments.value(Self.capacity, in: Slots.capacities)
    let link: JoinLink.Edit? = try call.arguments.value(Self.link)
    var dates = DateEdits()
    dates.addedSlots = try call.arguments.all(Self.addSlot)
    dates.removedSlots = try call.arguments.all(Self.removeSlot)
    dates.addedTimeOff = try call.arguments.all(Self.addTimeOff)
    dates.removedTimeOff = try call.arguments.all(Self.removeTimeOff)
    let runtime: Runtime = try call.open()
    let isChange: Bool =
      hours != nil || minutes != nil || capacity != nil || link != nil || !dates.isEmpty
    let coach: MemberKey = try runtime.member(call.operands[0], changing: isChange)
    let report: AvailabilityReport =
      if !isChange {
        try runtime.read(coach) { try $0.slots.report(on: $1) }
      } else {
        try runtime.write {
          try $0.slots.setAvailability(
            of: coach, hours: hours, slotMinutes: minutes, capacity: capacity, dates: dates,
            link: link, by: call.actor)
        }
      }
    try call.show(details: report)
  }
}
