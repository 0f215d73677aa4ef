import PacerEngine
import PacerStore
import PacerSystem

struct AuditCommand: Command {
  let manual: Manual = Manual(
    name: "audit",
    summary: "List what was changed by hand, and by whom, newest first",
    options: [.member, .limit],
    examples: ["pacer audit", "pacer audit --member layla@example.com --json"])

  private static let table: Table = Table(
    ["at", "actor", "action", "subject", "member", "before", "after"],
    whenEmpty: "Nothing has been audited.")

  func run(_ call: Call) throws {
    let session: Session = try call.open()
    let (member, limit): (MemberKey?, Int) = (
      try call.member(in: session), try call.limit(default: 50)
    )
    try call.show(
      session.store.read { try $0.audit.page(member: member, limit: limit) }, as: Self.table)
  }
}
