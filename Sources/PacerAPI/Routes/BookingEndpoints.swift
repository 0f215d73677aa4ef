import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

enum BookingEndpoints {
  static let all: [Endpoint] = availability + requests + decisions

  private static let availability: [Endpoint] = [
    Endpoint(
      "getAvailability", .get, "/v1/members/{id}/availability",
      "A coach's weekly hours, single slots and time off",
      access: .member
    ) {
      exchange in
      try exchange.readMember { try $0.slots.report(on: $1) }
    },
    Endpoint(
      "setAvailability", .put, "/v1/members/{id}/availability",
      "Change what is given of a coach's availability; bookings stay",
      access: .member,
      body: [
        .text("hours", "In the coach's zone: 'mon-thu 09:00-12:00, sat 22:30-02:00', or 'off'"),
        .integer("slot_minutes", in: Slots.minutes, "The length of a slot; 30 at first"),
        .integer("capacity", in: Slots.capacities, "The places in a slot; 1 at first"),
        dates(
          "add_slots", "Single slots: '2027-01-14 18:00', or several as '2027-01-14 18:00-20:00'"),
        dates("remove_slots", "Single slots, as they are listed"),
        dates("add_time_off", "'2027-01-14', '2027-01-14 09:00-12:00' or '2027-01-14..2027-01-20'"),
        dates("remove_time_off", "Time off, as it is listed"),
        .text("link", "The https link of calls that have none of their own; empty for none"),
      ]
    ) { exchange in
      var edits = DateEdits()
      edits.addedSlots = try exchange.list("add_slots") ?? []
      edits.removedSlots = try exchange.list("remove_slots") ?? []
      edits.addedTimeOff = try exchange.list("add_time_off") ?? []
      edits.removedTimeOff = try exchange.list("remove_time_off") ?? []
      return try exchange.write { scope in
        try scope.slots.setAvailability(
          of: exchange.member, hours: exchange.value("hours"),
          slotMinutes: exchange.value("slot_minutes"),
          capacity: exchange.value("capacity"), dates: edits, link: exchange.value("link"),
          by: exchange.actor)
      }
    },
    Endpoint(
      "listFreeSlots", .get, "/v1/members/{id}/slots",
      "The free slots that a member can book, earliest first",
      access: .member,
      query: Parameter.paging + [.text("coach", "Whose, by id; the member's own coach by default")],
      handler: freeSlots),
  ]

  private static let requests: [Endpoint] = [
    Endpoint(
      "requestBooking", .post, "/v1/members/{id}/bookings", "Ask for a call in a free slot",
      access: .member,
      body: [Parameter("slot", .integer, "The slot's id").required], status: 201,
      traits: .idempotent
    ) { exchange in
      try exchange.write {
        try $0.bookings.book(exchange.required("slot"), for: exchange.member).summary
      }
    },
    Endpoint(
      "listBookings", .get, "/v1/members/{id}/bookings",
      "A member's or coach's bookings, newest first",
      access: .member,
      query: Parameter.paging + [.choice("state", Booking.State.self, "Only in this state")]
    ) { exchange in
      try exchange.readMember { scope, member in
        try exchange.page(by: \BookingSummary.id) { cursor, limit in
          try scope.bookings.page(
            involving: member.key, state: exchange.value("state"), before: cursor, limit: limit
          )
        }
      }
    },
    Endpoint(
      "cancelBooking", .post, "/v1/members/{id}/bookings/{booking}/cancel",
      "Cancel before the start, as either side", access: .member
    ) { exchange in
      try mark(.cancelled, on: exchange.member, in: exchange)
    },
  ]

  private static let decisions: [Endpoint] = [
    decision(
      "approve", .approved, "Accept a request, or change the link of an approved call",
      body: [.text("link", "The https link to join by; empty for none")]),
    decision("reject", .rejected, "Turn a request down, which gives the call back"),
    decision("complete", .completed, "Say that the call took place, which asks for a rating"),
    Endpoint(
      "markNoShow", .post, "/v1/bookings/{booking}/no-show",
      "Say who missed the call, even after it completed by itself",
      access: .staff,
      body: [
        Parameter.choice("absent", Booking.Side.self, "If the coach, the call is given back")
          .required
      ]
    ) { exchange in
      let absent: Booking.Side = try exchange.required("absent")
      return try mark(absent.noShow, on: exchange.caller?.session?.member, in: exchange)
    },
  ]

  private static func dates(_ name: String, _ help: String) -> Parameter {
    Parameter(name, .array(DatedHours.schema), help)
  }

  private static func decision(
    _ verb: String, _ state: Booking.State, _ summary: String, body: [Parameter] = []
  ) -> Endpoint {
    Endpoint(
      "\(verb)Booking", .post, "/v1/bookings/{booking}/\(verb)", summary, access: .staff, body: body
    ) { exchange in
      try mark(state, on: exchange.caller?.session?.member, in: exchange)
    }
  }

  private static func mark(_ state: Booking.State, on person: MemberKey?, in exchange: Exchange)
    throws -> Repeatable<BookingSummary>
  {
    try exchange.write { scope in
      try scope.bookings.mark(
        exchange.named("booking"), as: state, link: exchange.value("link"), on: person,
        by: exchange.actor
      ).summary
    }
  }

  private static func freeSlots(_ exchange: Exchange) throws -> Paged<FreeSlot> {
    let named: MemberID? = try exchange.value("coach")
    let coach: MemberKey? = try exchange.read { scope in
      try named == nil
        ? scope.members.get(exchange.member).coach : named.flatMap(scope.members.find)?.key
    }
    return try exchange.page(by: \.startsAt) { cursor, limit in
      // An id that is no coach's simply has no slots, so that ids cannot be probed.
      guard let coach else { return [] }
      return try exchange.fitness.read(coach, from: exchange.store) {
        try $0.slots.free(of: $1, after: cursor, limit: limit)
      }
    }
  }
}
