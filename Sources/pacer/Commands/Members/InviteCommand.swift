import PacerEngine
import PacerFitness
import PacerSystem

struct InviteCommand: Command {
  private static let all: Option = Option("all", help: "Everyone who has never signed in")

  let manual: Manual = Manual(
    name: "members invite", operands: ["[MEMBER]"],
    summary: "Send the welcome message, with a link to set a password",
    details: "The link of an earlier invitation stops working.",
    options: [all],
    examples: ["pacer members invite layla@example.com", "pacer members invite --all"])

  func run(_ call: Call) throws {
    guard call.operands.isEmpty == call.arguments.has(Self.all) else {
      throw Failure.input("whom to invite is not clear", remedy: "Give either MEMBER or --all.")
    }
    let session: Session = try call.open()
    var count: Int = 1
    if let member = try call.operands.first.map(session.member) {
      try session.write { try $0.accounts.invite(member, by: call.actor) }
    } else {
      count = try session.fitness.inviteAll(by: call.actor, in: session.store)
    }
    try call.show(["invited": count] as JSON, orText: "Queued \(count.counting("invitation")).")
  }
}
