import PacerFitness
import PacerStore
import PacerSystem

extension Story {
  static let bookings: [Scene] = [
    Scene("2027-02-02T08:00Z", "Omar asks for a call on Thursday, and Selin never answers") {
      stage in
      try stage.act(as: "selin") { scope, coach in
        _ = try scope.slots.setAvailability(
          of: coach, hours: WeeklyHours(parsing: "thu 18:00-19:00"), slotMinutes: nil,
          capacity: nil, by: "demo")
        let free: [JSON] = try scope.slots.free(of: scope.settled(coach), after: nil, limit: 1)
        return try free.map { slot in
          try scope.bookings.book(
            SlotKey(parsing: slot["id"].plainText), for: scope.members.key(of: "omar"))
        }
      }
    }
  ]
}
