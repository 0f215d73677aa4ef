import PacerEngine
import PacerFitness
import PacerMembers
import PacerSystem
import PacerTime

struct ExplainCommand: Command {
  let manual: Manual = .init(
    name: "explain", operands: ["MEMBER|TABLE:KEY"],
    summary: "Tell what happened to a member or a row, and what comes next",
    details: """
      The member is found by id, email or phone. It shows their latest 50 events and messages unless
      --limit says otherwise, and every deadline that is set. For a row, it tells what each rule
      file on that table has fired, and what comes next or why nothing will.
      """,
    options: [.limit],
    examples: [
      "pacer explain layla@example.com", "pacer explain omar --json", "pacer explain carts:7",
    ])

  func run(_ call: Call) throws {
    let limit: Int = try call.limit(default: 50)
    let runtime: Runtime = try call.open()
    if let row = try explain(row: call.operands[0], limit: limit, in: runtime) {
      return try call.show(row, orText: Self.text(of: row))
    }
    let report: Explanation = try runtime.read(runtime.member(call.operands[0])) {
      try Explanation(of: $1, limit: limit, rules: runtime.catalog, in: $0)
    }
    try call.show(report, orText: Self.text(of: report))
  }

  /// Nil for a member, whose id may have a colon too.
  private func explain(row text: String, limit: Int, in runtime: Runtime) throws -> RowExplanation?
  {
    guard let table = text.cut(at: ":")?.before else { return nil }
    do {
      _ = try runtime.member(text)
      return nil
    } catch let refusal as Refusal where refusal.code == "member_not_found" {
      if let row = try runtime.store.read({
        try runtime.catalog.explain(row: text, limit: limit, in: $0)
      }) {
        return row
      }
      let tables: [String] = runtime.catalog.ruleTables
      throw Failure.input(
        "no member has the id \(text.quoted), and no rule file is on \(table.quoted)",
        remedy: tables.isEmpty ? "Check --jobs." : "There are rules on \(tables.asEnglishList).")
    }
  }

  private static func text(of row: RowExplanation) -> String {
    let owner: String? = row.rules.compactMap(\.member).first
    let rules: [[String]] = row.rules.map { rule in
      ["", "\(rule.job)\(rule.paused ? " (paused)" : ""): \(rule.rule)"]
        + rule.history.map { "  \($0.dueAt)  \($0.text)" } + ["  \(rule.text)"]
    }
    let title: String = "\(row.table):\(row.key)" + (owner.map { ", of member \($0)" } ?? "")
    return ([title] + rules.joined()).map(\.printable).joined(separator: "\n")
  }

  private static func text(of report: Explanation) -> String {
    let member: MemberProfile = report.member
    let title: [String?] = [
      member.name, member.id.rawValue, member.tier.description, member.timezone,
    ]
    let parts: [[String]] = [
      [title.compactMap { $0?.printable }.joined(separator: ", ")],
      report.summary.map { "  \($0.printable)" },
      section("What happened", report.history.map { ($0.at, $0.local, $0.text) }),
      section(
        "Messages",
        report.messages.map {
          (
            $0.message.createdAt, $0.local,
            "\($0.message.kind) by \($0.message.channel). \($0.text)"
          )
        }),
      section(
        "What comes next",
        report.upcoming.map {
          ($0.dueAt, $0.local, "\($0.job)\($0.paused ? " (paused)" : ""): \($0.rule)")
        }),
    ]
    return parts.joined().joined(separator: "\n")
  }

  private static func section(
    _ heading: String, _ entries: [(at: Instant, local: String, text: String)]
  ) -> [String] {
    let rows: [String] = entries.map {
      "  \($0.at.description.prefix(19))Z  \($0.local)  \($0.text.printable)"
    }
    return ["", "\(heading) (UTC, then local time)"] + (rows.isEmpty ? ["  Nothing."] : rows)
  }
}
