import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Warns a member that their window is about to close.
struct NutritionNotice: Rule {
  let job: JobName = "nutrition-notice"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_nutrition", column: "warns_at")
  let rank: Int? = Rank.nutrition
  let explanation: String = "The member is warned that their nutrition window is about to close."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let member: Member = try scope.members.get(MemberKey(rawValue: deadline.item))
    let end: Instant? = try scope.nutrition.access(of: member.key)?.expiresAt
    try scope.db.run("UPDATE pacer_nutrition SET warns_at = NULL WHERE member = \(member.key)")
    let values: JSON = ["expires_at": end]
    try scope.db.events.record(
      "nutrition.expiring", member: member.key, dueAt: deadline.dueAt, values)
    try scope.notify(member, of: .nutritionExpiring, values, expiresAt: end)
  }
}

extension Notice {
  static let nutritionExpiring: Notice = Notice(MessageKind("nutrition-expiring")) {
    values, member, scope in
    try scope.nutrition.access(of: member.key)?.expiresAt.json == values["expires_at"]
  }
}
