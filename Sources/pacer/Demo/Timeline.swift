import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Prints the store's new events as they come, under a heading for each day.
struct Timeline {
  private let session: Session
  private let asJSON: Bool
  private var cursor: EventKey?
  private var day: CivilDate?

  init(session: Session, asJSON: Bool) {
    self.session = session
    self.asJSON = asJSON
  }

  func say(_ text: String) throws { if !asJSON { try Output.line(text) } }

  /// A line without a job is something that a person did.
  mutating func add(_ time: Instant, _ job: JobName?, _ text: String) throws {
    let civil: CivilTime = Zone.utc.civilTime(at: time)
    if civil.date != day { try say("\n\(civil.date.weekday.name) \(civil.date)") }
    day = civil.date
    let clock: String = [civil.time.hour, civil.time.minute, civil.time.second]
      .map { $0.padded(to: 2) }.joined(separator: ":")
    try say("  \(clock)  \((job?.rawValue ?? "").filled(to: 20))  \(text)")
  }

  mutating func catchUp() throws {
    let (events, latest): ([JSON], EventKey) = try session.store.read {
      (try $0.events.page(after: cursor, matching: .init(), limit: .max), try $0.events.latest())
    }
    cursor = latest
    for event in events {
      if asJSON { try Output.line(event.text) }
      guard let (job, text) = try describe(event) else { continue }
      try add(Instant(parsing: event["at"].plainText), job, text)
    }
  }

  private func describe(_ event: JSON) throws -> (JobName?, String)? {
    if event["type"].string == "account.purged" {
      return ("account-purge", "seven days on, the deleted member's data is removed")
    }
    guard let id = event["member"].string else { return nil }
    let (name, zone): (String, Zone) = try session.read { scope in
      try scope.members.find(.init(rawValue: id)).map { ($0.name ?? id, $0.zone) } ?? (id, .utc)
    }
    let data: JSON = event["data"]
    let local: CivilTime = zone.civilTime(at: try Instant(parsing: event["due_at"].plainText))
    let there: String = "\(local.time) in \(Files.name(of: zone.name))"
    func field(_ name: String) -> String { data[name].forPeople }
    return switch event["type"].plainText {
    case "quota.reset":
      ("quota-reset", "\(name)'s quota resets at \(there); \(field("messages")) messages archived")
    case "subscription.renewed": ("subscription-renewal", "\(name)'s subscription renews")
    case "booking.expired": ("booking-expiry", "\(name)'s request expires; the call is given back")
    case "account.locked": (nil, "\(name)'s account is locked")
    case "account.unlocked": ("lockout-expiry", "\(name)'s account is unlocked")
    case "token.expired": ("token-cleanup", "\(name)'s link expires and is deleted")
    case "nutrition.expiring": ("nutrition-notice", "\(name)'s nutrition plan has a day left")
    case "nutrition.expired": ("nutrition-lock", "\(name)'s nutrition plan locks, and is kept")
    case "nutrition.unlocked": (nil, "\(name)'s nutrition plan unlocks")
    case "plan.created" where data["kind"].string == "customised":
      ("plan-generation", "\(name) gets a customised plan")
    case "plan.refreshed":
      (
        "plan-refresh",
        "\(name) gets plan \(field("plan")) at \(there): level \(field("level")), "
          + "after \(field("logged")) of \(field("planned")) workouts"
      )
    case "reminder.due": ("reminders", "\(name)'s \(field("kind")) reminder is due at \(there)")
    case "streak.broken":
      ("streaks", "\(name)'s \(field("kind")) streak ends at \(field("length"))")
    case "badge.awarded": (nil, "\(name) earns the \(field("badge")) badge")
    case "rating.prompted": ("rating-prompt", "\(name) is asked to rate the \(field("source"))")
    case "rating.lapsed": ("rating-prompt", "\(name)'s unanswered prompt lapses")
    case "message.sent":
      (
        "outbox",
        "\(field("kind")) \(field("channel")) sent to \(name)"
          + (data["attempts"].int == 1 ? "" : " on attempt \(field("attempts"))")
      )
    default: nil
    }
  }
}
