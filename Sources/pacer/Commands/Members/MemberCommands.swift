import PacerEngine
import PacerFitness
import PacerMembers
import PacerSystem

struct ListMembersCommand: Command {
  private static let tier: Option = .init("tier", "TIER", help: "Only members on this tier")
  private static let search: Option = .init("search", "TEXT", help: "In id, name, email or phone")
  private static let pageSize: Int = 1000

  let manual: Manual = .init(
    name: "members list",
    summary: "List members",
    details: "The table stops at 50 unless --limit says otherwise. --json gives them all.",
    options: [tier, search, .limit],
    examples: ["pacer members list --tier premium", "pacer members list --search layla --json"])

  private static let table: Table<ListedMember> = .init(
    [
      "id": \.profile.id, "tier": \.profile.tier, "status": \.profile.status,
      "timezone": \.profile.timezone,
      "quota resets": \.quotaResetsAt, "email": \.profile.email, "phone": \.profile.phone,
      "name": \.profile.name,
    ],
    whenEmpty: "No members. Add some with 'pacer members import FILE'.")

  func run(_ call: Call) throws {
    var query = MemberQuery(
      tier: try call.arguments.value(Self.tier), search: try call.arguments.value(Self.search))
    var remaining: Int = try call.limit(default: call.wantsJSON ? .max : 50)
    let runtime: Runtime = try call.open()
    guard call.wantsJSON else {
      let rows: [ListedMember] = try runtime.read {
        try $0.roster.page(&query, limit: remaining + 1)
      }
      try Output.line(Self.table.render(Array(rows.prefix(remaining))))
      if rows.count > remaining { Output.note("There are more. Use --limit or --search.") }
      return
    }
    var separator: String = ""
    try Output.write("[")
    while remaining > 0 {
      let size: Int = min(remaining, Self.pageSize)
      let rows: [ListedMember] = try runtime.read { try $0.roster.page(&query, limit: size) }
      if rows.isEmpty { break }
      try Output.write(separator + rows.map(\.json.text).joined(separator: ",\n"))
      separator = ",\n"
      remaining -= rows.count
    }
    try Output.line("]")
  }
}

struct ShowMemberCommand: Command {
  let manual: Manual = .init(
    name: "members show", operands: ["MEMBER"],
    summary: "Show one member, found by id, email or phone",
    examples: ["pacer members show layla@example.com", "pacer members show +201001234567 --json"])

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let key: MemberKey = try runtime.member(call.operands[0])
    try call.show(details: runtime.read(key) { try $0.members.report(on: $1) })
  }
}

struct EditMemberCommand: Command {
  let manual: Manual = .init(
    name: "members edit", operands: ["MEMBER", "FIELD=VALUE", "[FIELD=VALUE...]"],
    summary: "Change a member's details, tier, role or coach",
    details: "The fields are the columns of 'pacer members import'. An empty value clears one.",
    examples: [
      "pacer members edit layla tier=premium timezone=Africa/Cairo",
      "pacer members edit layla phone=",
    ])

  func run(_ call: Call) throws {
    let fields = try MemberFields(json: call.assignments(after: 1), among: .fitness)
      .clearingEmptied()
    let runtime: Runtime = try call.open()
    let key: MemberKey = try runtime.member(call.operands[0])
    let report: MemberReport = try runtime.write {
      try $0.members.report(on: $0.roster.edit(key, with: fields, by: call.actor))
    }
    try call.show(details: report)
  }
}
