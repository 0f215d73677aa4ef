import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Notes what members did, which is what rating prompts, plans and habits go by.
struct ActivityInbox: Inbox {
  private enum Kind: String, Choice {
    case chat, call, workout, meal, seen

    static let noun: String = "kind of activity"
  }

  let name: InboxName = "activity"
  let app: Fitness

  func apply(_ entry: InboxEntry, in db: Transaction) throws {
    let scope: Scope = app.scope(db, asOf: try entry.time())
    let kind: Kind = try entry.required("kind")
    let member: Member = try scope.settled(scope.members.key(of: entry.required("member")))
    let id: String = try entry.key("idempotency_key") ?? "inbox:\(entry.arrival)"
    switch kind {
    case .chat: try scope.ratings.noteChat(of: member.key, with: coach(of: member, entry, scope))
    case .call:
      try scope.ratings.completeCall(id, of: member.key, with: coach(of: member, entry, scope))
    case .workout: try scope.plans.logWorkout(by: member.key, at: scope.now, id: id)
    case .meal:
      let meal: Meal = try Meal { try entry.decimal($0.rawValue) }
      try scope.habits.log(meal, by: member.key, at: scope.now, id: id)
    case .seen: try scope.members.noteActivity(of: member, at: scope.now)
    }
  }

  private func coach(of member: Member, _ entry: InboxEntry, _ scope: Scope) throws -> MemberKey {
    try scope.members.coach(named: entry.value("coach"), orOf: member)
  }
}
