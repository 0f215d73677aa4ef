import PacerDelivery
import PacerEngine
import PacerFitness
import PacerSystem

struct InviteCommand: Command {
  private static let all: Option = .init("all", help: "Everyone who has never signed in")

  let manual: Manual = .init(
    name: "members invite", operands: ["[MEMBER]"],
    summary: "Send the welcome message, with a link to set a password",
    details: "The link of an earlier invitation stops working.",
    options: [all],
    examples: ["pacer members invite layla@example.com", "pacer members invite --all"])

  func run(_ call: Call) throws {
    guard call.operands.isEmpty == call.arguments.has(Self.all) else {
      throw Failure.input("whom to invite is not clear", remedy: "Give either MEMBER or --all.")
    }
    let runtime: Runtime = try call.open()
    var count: Int = 1
    if let member = try call.operands.first.map(runtime.member) {
      try runtime.write { try $0.accounts.invite(member, by: call.actor) }
    } else {
      count = try runtime.fitness.inviteAll(by: call.actor, in: runtime.store)
    }
    try call.show(["invited": count] as JSON, orText: "Queued \(count.counting("invitation")).")
  }
}
