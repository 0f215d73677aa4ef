import PacerEngine
import PacerFitness
import PacerMembers
import PacerSystem

struct ExportMemberCommand: Command {
  let manual: Manual = .init(
    name: "members export", operands: ["MEMBER"], summary: "Print all of a member's data as JSON",
    details: "Password hashes, tokens and other members' data are left out.",
    examples: ["pacer members export layla@example.com > layla.json"])

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let member: MemberKey = try runtime.member(call.operands[0])
    try runtime.fitness.export(member, by: call.actor, from: runtime.store, to: Output.write)
    try Output.line("")
  }
}
