import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

struct GrantCommand: Command {
  private static let until: Option = .init("until", "TIME", help: "When it ends")
  private static let span: Option = .init("for", "SPAN", help: "Or how long it lasts: 12h, 7d")

  let manual: Manual = .init(
    name: "members grant", operands: ["MEMBER", "KIND", "[AMOUNT]"],
    summary: "Give one member extra quota or an unlock, for a while",
    details:
      "KIND is messages, calls or another meter, with an AMOUNT, or attachments or nutrition.",
    options: [until, span, .reason],
    examples: [
      "pacer members grant layla messages 10 --for 7d",
      "pacer members grant layla nutrition --until 2027-03-01",
    ])

  func run(_ call: Call) throws {
    let kind = Override.Kind(parsing: call.operands[1])
    let amount: Int? = try call.operands.dropFirst(2).first.map { try Int(parsing: $0) }
    let (time, span): (Instant?, Span?) = (
      try call.arguments.value(Self.until), try call.arguments.value(Self.span)
    )
    let runtime: Runtime = try call.open()
    let member: MemberKey = try runtime.member(call.operands[0], changing: true)
    let grant: Override = try runtime.write { scope in
      try scope.overrides.grant(
        kind, amount: amount, to: member, until: time, for: span,
        reason: call.arguments.value(.reason), by: call.actor)
    }
    try call.show(details: grant)
  }
}

struct OverridesCommand: Command {
  private static let revoke: Option = .init("revoke", "ID", help: "End this one now")

  let manual: Manual = .init(
    name: "members overrides", operands: ["MEMBER"],
    summary: "List what a member has been granted, or end it early",
    options: [revoke],
    examples: ["pacer members overrides layla", "pacer members overrides layla --revoke 3"])

  private static let table: Table<Override> = .init(
    [
      "id": \.id, "kind": \.kind, "amount": \.amount, "granted": \.grantedAt,
      "expires": \.expiresAt,
    ], whenEmpty: "No overrides.")

  func run(_ call: Call) throws {
    let revoked: OverrideKey? = try call.arguments.value(Self.revoke)
    let runtime: Runtime = try call.open()
    let member: MemberKey = try runtime.member(call.operands[0], changing: revoked != nil)
    if let revoked {
      try runtime.write { try $0.overrides.revoke(revoked, of: member, by: call.actor) }
    }
    try call.show(runtime.read { try $0.overrides.all(of: member) }, as: Self.table)
  }
}
