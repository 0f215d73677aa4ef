import PacerDelivery
import PacerEngine
import PacerMembers
import PacerSystem
import PacerTime

extension Rule<Scope> {
  /// Warns a member that their window is about to close.
  static let nutritionNotice: Rule = .init(
    job: "nutrition-notice", table: "pacer_nutrition", column: "warns_at", rank: .nutrition,
    "The member is warned that their nutrition window is about to close."
  ) { deadline, scope in
    let member: Member = try scope.members.get(MemberKey(rawValue: deadline.item))
    let end: Instant? = try scope.nutrition.access(of: member.key)?.expiresAt
    try scope.db.run("UPDATE pacer_nutrition SET warns_at = NULL WHERE member = \(member.key)")
    let values = ClosingWindow(expiresAt: end)
    try scope.record(
      "nutrition.expiring", about: member.key, values.json)
    try scope.notify(member, of: .nutritionExpiring, values, expiresAt: end)
  }

  /// Records the end of a window. The plan stays, for an upgrade to open again.
  static let nutritionLock: Rule = .init(
    job: "nutrition-lock", table: "pacer_nutrition", column: "locks_at", rank: .nutrition,
    "The nutrition plan locks and is kept, since the tier's window ends."
  ) { deadline, scope in
    let generatedAt: Instant? = try scope.db.value(
      "SELECT generated_at FROM pacer_nutrition WHERE member = \(deadline.item)")
    try scope.db.run("UPDATE pacer_nutrition SET locks_at = NULL WHERE member = \(deadline.item)")
    try scope.record(
      "nutrition.expired", about: deadline.subject,
      ["generated_at": generatedAt])
  }

  /// Makes a coach's plan the active one, and opens a window on it.
  static let nutritionPublishing: Rule = .init(
    job: "nutrition-publish", table: "pacer_nutrition_plans", column: "publish_at",
    rank: .nutrition,
    "The coach's nutrition plan starts, at the time that they set."
  ) { deadline, scope in
    // The started plan with the highest id is the active one, so this plan gets a new id in case
    // the member generated another while it waited.
    try scope.db.run(
      """
      UPDATE pacer_nutrition_plans
      SET publish_at = NULL, id = (SELECT max(id) + 1 FROM pacer_nutrition_plans)
      WHERE id = \(deadline.item)
      """)
    guard let member = try deadline.subject.map(scope.members.get) else { return }
    try scope.nutrition.restartWindow(of: member)
    try scope.record("nutrition.published", about: member.key)
    try scope.notify(member, of: .nutritionPublished, [:])
  }
}

struct ClosingWindow: Record {
  let expiresAt: Instant?
}

extension Notice<ClosingWindow> {
  static let nutritionExpiring: Notice = .init(MessageKind("nutrition-expiring")) {
    values, member, scope in
    try scope.nutrition.access(of: member.key).map { $0.expiresAt == values.expiresAt } ?? false
  }
}

extension Notice<JSON> {
  static let nutritionPublished: Notice = .init(MessageKind("nutrition-published"))
}
