import PacerEngine
import PacerFitness
import PacerMembers
import PacerSystem

struct DeleteMemberCommand: Command {
  let manual: Manual = .init(
    name: "members delete", operands: ["MEMBER"],
    summary: "End a member's access and messages, and later purge their data",
    details: """
      Their links stop working, they cannot sign in, and nothing more is sent to them. Their data
      is purged after [Privacy] PurgeAfter, 7 days by default. A restore repeats the deletion.
      On a terminal it asks first.
      """, options: [.yes],
    examples: ["pacer members delete layla@example.com"])

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let member: Member = try runtime.read {
      try $0.members.get($0.members.lookUp(call.operands[0]))
    }
    if Output.canAsk {
      let who: [String] = [member.name, member.id.rawValue, member.firstAddress].compactMap { $0 }
      try call.confirm(
        "This deletes \(who.joined(separator: ", ").printable), and cancels their calls.",
        otherwise: "nobody was deleted")
    }
    let deletion: Deletion = try runtime.write {
      try $0.privacy.requestDeletion(member.key, by: call.actor)
    }
    try call.show(
      details: [
        "member": member.id, "status": Member.Status.deleted, "requested_at": deletion.requestedAt,
        "purge_at": deletion.purgeAt, "reference": deletion.reference,
      ] as JSON)
  }
}

struct UndeleteMemberCommand: Command {
  let manual: Manual = .init(
    name: "members undelete", operands: ["MEMBER"],
    summary: "Undo a deletion whose purge has yet to begin",
    details: "They can sign in again. Calls that were cancelled stay so.",
    examples: ["pacer members undelete layla@example.com"])

  func run(_ call: Call) throws {
    let member: Member = try call.open().write { scope in
      let key: MemberKey = try scope.members.lookUp(call.operands[0])
      try scope.privacy.undoDeletion(of: key, by: call.actor)
      return try scope.members.get(key)
    }
    try call.show(details: ["member": member.id, "status": member.status] as JSON)
  }
}
