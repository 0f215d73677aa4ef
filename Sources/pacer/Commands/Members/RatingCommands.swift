import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Option {
  static let reason: Option = .init("reason", "TEXT", help: "Why, for the audit log")
}

struct ListRatingsCommand: Command {
  private static let coach: Option = .init("coach", "ID", help: "Only this coach")

  let manual: Manual = .init(
    name: "ratings list", summary: "List ratings, hidden ones included",
    options: [coach, .member, .limit],
    examples: ["pacer ratings list --coach omar@example.com"])

  private static let table: Table<Rating> = .init(
    [
      "id": \.id, "at": \.at, "member": \.member, "coach": \.coach, "stars": \.stars,
      "hidden": \.hiddenAt, "comment": \.comment,
    ], whenEmpty: "No ratings.")

  func run(_ call: Call) throws {
    let limit: Int = try call.limit(default: 50)
    let runtime: Runtime = try call.open()
    let coach: MemberKey? = try call.arguments.value(Self.coach).map(runtime.member)
    let member: MemberKey? = try call.member(in: runtime)
    try call.show(
      runtime.read { try $0.ratings.page(coach: coach, member: member, limit: limit) },
      as: Self.table)
  }
}

struct HideRatingCommand: Command {
  let manual: Manual = .init(
    name: "ratings hide", operands: ["ID"], summary: "Leave a rating out of its coach's figures",
    options: [.reason], examples: ["pacer ratings hide 42 --reason 'Meant for another coach'"])

  func run(_ call: Call) throws {
    let (key, reason): (PromptKey, String) = (
      try PromptKey(parsing: call.operands[0]), try call.arguments.required(.reason)
    )
    let rating: Rating = try call.open().write {
      try $0.ratings.hide(key, because: reason, by: call.actor)
    }
    try call.show(rating, orText: "Rating \(key) is hidden.")
  }
}
