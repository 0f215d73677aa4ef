import PacerTime

/// An event that the rules call for.
struct Effect: Hashable, CustomStringConvertible {
  let type: String
  let due: Instant
  /// The values of the type's `fields`.
  var details: [String] = []

  var description: String { ([type] + details + ["due \(due)"]).joined(separator: " ") }

  /// The types that the model speaks for, and what it says of each one's data.
  static let fields: [String: [String]] = [
    "account.deleted": [], "account.locked": [], "account.purged": [], "account.unlocked": [],
    "badge.awarded": ["badge"],
    "booking.approved": ["booking"], "booking.cancelled": ["booking"],
    "booking.coach_no_show": ["booking"], "booking.completed": ["booking"],
    "booking.ended": ["booking"],
    "booking.expired": ["booking"], "booking.member_no_show": ["booking"],
    "booking.rejected": ["booking"], "booking.reminded": ["booking"],
    "booking.requested": ["booking"], "booking.shortened": ["booking"],
    "meter.reset": ["used"], "quota.refused": ["kind"], "subscription.lapsing": [],
    "nutrition.expired": [], "nutrition.expiring": [], "nutrition.generated": [],
    "nutrition.unlocked": [],
    "override.expired": ["id"], "override.granted": ["id"],
    "plan.created": [], "plan.paused": [], "plan.refreshed": ["logged", "level"],
    "plan.resumed": [],
    "quota.reset": ["messages", "calls"], "quota.warning": ["kind", "used", "limit"],
    "rating.lapsed": [], "rating.prompted": ["source"], "rating.submitted": ["stars"],
    "rating.withdrawn": [],
    "reminder.due": ["kind"], "reminder.skipped": ["kind", "reason"],
    "session.expired": ["session"],
    "slots.added": ["slots"],
    "streak.broken": ["kind", "length"], "streak.repaired": ["kind", "length"],
    "subscription.downgrade_scheduled": [], "subscription.downgraded": [],
    "subscription.renewed": [], "subscription.resumed": [], "subscription.upgraded": [],
    "summary.created": ["workouts", "workouts_planned", "meals", "calories"],
  ]

  static let types: [String] = fields.keys.sorted()

  /// Those of the last rank, among which no order is promised.
  private static let unranked: Set<String> = [
    "account.unlocked", "rating.lapsed", "rating.prompted", "reminder.due", "reminder.skipped",
    "slots.added", "streak.broken", "summary.created",
  ]

  /// Gives one order to all the sequences that the rules allow. Sessions end apart from the rest.
  static func inOneOrder(_ effects: [Effect]) -> [Effect] {
    var runs: [[Effect]] = []
    for effect in effects where effect.type != "session.expired" {
      if let last = runs.last?.last, last.due == effect.due,
        unranked.isSuperset(of: [last.type, effect.type])
      {
        runs[runs.count - 1].append(effect)
      } else {
        runs.append([effect])
      }
    }
    runs.append(effects.filter { $0.type == "session.expired" })
    return runs.flatMap { $0.sorted { $0.description < $1.description } }
  }
}
