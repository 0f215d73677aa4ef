import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem

/// Makes a coach's plan the active one, and opens a window on it.
struct NutritionPublishing: Rule {
  let job: JobName = "nutrition-publish"
  let deadlines: DeadlineColumn = DeadlineColumn(
    table: "pacer_nutrition_plans", column: "publish_at")
  let rank: Int? = Rank.nutrition
  let explanation: String = "The coach's nutrition plan starts, at the time that they set."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    // A fresh id puts it after any plan that the member generated while it waited.
    try scope.db.run(
      """
      UPDATE pacer_nutrition_plans
      SET publish_at = NULL, id = (SELECT max(id) + 1 FROM pacer_nutrition_plans)
      WHERE id = \(deadline.item)
      """)
    guard let member = try deadline.member.map(scope.members.get) else { return }
    try scope.nutrition.restartWindow(of: member, at: deadline.dueAt)
    try scope.db.events.record("nutrition.published", member: member.key, dueAt: deadline.dueAt)
    try scope.notify(member, of: .nutritionPublished)
  }
}

extension Notice {
  static let nutritionPublished: Notice = Notice(MessageKind("nutrition-published"))
}
