import PacerMembers
import PacerTime

/// What a member, their coach, their billing or an admin asks for.
enum Request {
  case signIn(isRight: Bool)
  case useSession(Int)
  case signOut(Int)
  /// A burst, whose idempotency keys are made from `key`.
  case use(calls: Bool, count: Int, key: Int)
  case takePhoto(key: Int)
  case changeTier(Int)
  case paidThrough(Instant)
  case refund
  case generateNutrition
  case travel(Zone)
  case delete
  case grant(Person.Grant, until: Instant)
  case revoke(Int)
  /// The limits, and whether attachments and nutrition are open.
  case readPerks
  case report(Report, at: Instant)
  case rate(prompt: Int, stars: Int)
  case setReminder(Person.Habit, Person.Reminder?)
  case setHours(Person.Hours)
  case book(coach: Int64, slot: Range<Instant>)
  case mark(booking: Int, as: Person.Booking.State)
  case prefer(topic: String, choice: String)
  case addDevice(String)
  case removeDevice(String)

  static let names: [String] = [
    "signIn", "useSession", "signOut", "use", "changeTier", "paidThrough", "refund",
    "generateNutrition", "travel", "delete", "grant", "revoke", "readPerks", "usage", "chat",
    "call", "workout", "meal", "seen", "rate", "setReminder", "setHours", "book", "mark", "prefer",
    "addDevice", "removeDevice", "takePhoto", "photos",
  ]

  /// Whether it begins by bringing the member up to date.
  var settlesMember: Bool {
    switch self {
    case .signIn, .useSession, .signOut, .prefer, .addDevice, .removeDevice: false
    default: true
    }
  }

  var words: (name: String, detail: String) {
    switch self {
    case .signIn(let isRight): ("signIn", isRight ? "right" : "wrong")
    case .useSession(let id): ("useSession", "\(id)")
    case .signOut(let id): ("signOut", "\(id)")
    case .use(let calls, let count, let key):
      ("use", "\(count) \(calls ? "calls" : "messages"), key \(key)")
    case .takePhoto(let key): ("takePhoto", "key \(key)")
    case .changeTier(let tier): ("changeTier", Person.tiers[tier])
    case .paidThrough(let end): ("paidThrough", end.description)
    case .refund: ("refund", "")
    case .generateNutrition: ("generateNutrition", "")
    case .travel(let zone): ("travel", zone.name)
    case .delete: ("delete", "")
    case .grant(let grant, let end): ("grant", "\(grant.amount ?? 0) \(grant.kind) until \(end)")
    case .revoke(let id): ("revoke", "\(id)")
    case .readPerks: ("readPerks", "")
    case .report(let report, let time):
      (report.words.name, "\(report.words.detail) at \(time)")
    case .rate(let prompt, let stars): ("rate", "prompt \(prompt) with \(stars)")
    case .setReminder(let habit, let reminder):
      ("setReminder", "\(habit) \(reminder?.description ?? "off")")
    case .setHours(let hours):
      (
        "setHours",
        "\(hours), \(hours.slotMinutes) min, \(hours.capacity), \(hours.dayOff ?? 0) off"
      )
    case .book(let coach, let slot): ("book", "\(coach) at \(slot.lowerBound)")
    case .mark(let booking, let state): ("mark", "\(booking) as \(state.rawValue)")
    case .prefer(let topic, let choice): ("prefer", "\(choice) for \(topic)")
    case .addDevice(let token): ("addDevice", token)
    case .removeDevice(let token): ("removeDevice", token)
    }
  }
}

/// Undoes the whole request, with the deadlines that it settled.
struct Refused: Error {
  let code: String
  var quota: (meter: String, end: Instant)?

  init(_ code: String) { self.code = code }

  init(_ code: String, of meter: String, until end: Instant) {
    (self.code, quota) = (code, (meter, end))
  }
}
