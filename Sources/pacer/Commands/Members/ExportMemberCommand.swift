import PacerEngine
import PacerFitness

struct ExportMemberCommand: Command {
  let manual: Manual = Manual(
    name: "members export", operands: ["MEMBER"], summary: "Print all of a member's data as JSON",
    details: "Password hashes, tokens and other members' data are left out.",
    examples: ["pacer members export layla@example.com > layla.json"])

  func run(_ call: Call) throws {
    let session: Session = try call.open()
    let member: MemberKey = try session.member(call.operands[0])
    try session.fitness.export(member, by: call.actor, from: session.store, to: Output.write)
    try Output.line("")
  }
}
