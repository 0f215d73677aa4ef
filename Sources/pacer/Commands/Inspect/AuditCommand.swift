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
    [
      "at", "actor", "action", "subject", "member", changed("before", from: "after"),
      changed("after", from: "before"),
    ],
    whenEmpty: "Nothing has been audited.")

  /// Leaves out the fields that stayed the same, which would crowd out those that did not.
  private static func changed(_ side: String, from other: String) -> Table.Column {
    Table.Column(side) { entry in
      let fields: [JSON.Field] = entry[side].fields
      return fields.isEmpty
        ? entry[side] : .object(fields.filter { entry[other][$0.name] != $0.value })
    }
  }

  func run(_ call: Call) throws {
    let session: Session = try call.open()
    let (member, limit): (MemberKey?, Int) = (
      try call.member(in: session), try call.limit(default: 50)
    )
    try call.show(
      session.store.read { try $0.audit.page(member: member, limit: limit) }, as: Self.table)
  }
}
