import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Records the end of a window. The plan stays, for an upgrade to open again.
struct NutritionLock: Rule {
  let job: JobName = "nutrition-lock"
  let deadlines: DeadlineColumn = DeadlineColumn(table: "pacer_nutrition", column: "locks_at")
  let rank: Int? = Rank.nutrition
  let explanation: String = "The nutrition plan locks and is kept, since the tier's window ends."

  func settle(_ deadline: Deadline, in scope: Scope) throws {
    let generatedAt: Instant? = try scope.db.value(
      "SELECT generated_at FROM pacer_nutrition WHERE member = \(deadline.item)")
    try scope.db.run("UPDATE pacer_nutrition SET locks_at = NULL WHERE member = \(deadline.item)")
    try scope.db.events.record(
      "nutrition.expired", member: deadline.member, dueAt: deadline.dueAt,
      ["generated_at": generatedAt])
  }
}
