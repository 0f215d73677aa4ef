import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem

struct ExportMemberCommand: Command {
  let manual: Manual = Manual(
    name: "members export", operands: ["MEMBER"], summary: "Print all of a member's data as JSON",
    details: "Password hashes, tokens and other members' data are left out.",
    examples: ["pacer members export layla@example.com > layla.json"])

  func run(_ call: Call) throws {
    let session: Session = try call.open()
    let member: MemberKey = try session.member(call.operands[0])
    try session.store.write { try $0.audit.recordExport(of: member, by: call.actor) }
    let export: JSON = try session.fitness.read(member, from: session.store) {
      try $0.privacy.export($1)
    }
    try Output.line(export.text)
  }
}
