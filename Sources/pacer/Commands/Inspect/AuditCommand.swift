import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

struct AuditCommand: Command {
  let manual: Manual = .init(
    name: "audit",
    summary: "List what was changed by hand, and by whom, newest first",
    options: [.member, .limit],
    examples: ["pacer audit", "pacer audit --member layla@example.com --json"])

  private static let table: Table<Audit.Entry> = .init(
    [
      "at": \.at, "actor": \.actor, "action": \.action, "subject": \.subject, "member": \.member,
      "before": \.changedFrom, "after": \.changedTo,
    ], whenEmpty: "Nothing has been audited.")

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let (member, limit): (MemberKey?, Int) = (
      try call.member(in: runtime), try call.limit(default: 50)
    )
    try call.show(
      runtime.store.read { try $0.audit.page(subject: member, limit: limit) }, as: Self.table)
  }
}

/// Without the fields that stayed the same, which would crowd out those that did not.
extension Audit.Entry {
  fileprivate var changedFrom: JSON { Self.fields(of: before, unlike: after) }
  fileprivate var changedTo: JSON { Self.fields(of: after, unlike: before) }

  private static func fields(of side: JSON, unlike other: JSON) -> JSON {
    side.fields.isEmpty ? side : .object(side.fields.filter { other[$0.name] != $0.value })
  }
}
