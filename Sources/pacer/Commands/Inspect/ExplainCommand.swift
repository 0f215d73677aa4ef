import PacerEngine
import PacerFitness
import PacerMembers
import PacerSystem
import PacerTime

struct ExplainCommand: Command {
  let manual: Manual = .init(
    name: "explain", operands: ["MEMBER"],
    summary: "Tell what happened to a member and why, and what comes next",
    details: """
      The member is found by id, email or phone. It shows their latest 50 events and messages unless
      --limit says otherwise, and every deadline that is set.
      """,
    options: [.limit], examples: ["pacer explain layla@example.com", "pacer explain omar --json"])

  func run(_ call: Call) throws {
    let limit: Int = try call.limit(default: 50)
    let runtime: Runtime = try call.open()
    let report: Explanation = try runtime.read(runtime.member(call.operands[0])) {
      try Explanation(of: $1, limit: limit, in: $0)
    }
    try call.show(report, orText: Self.text(of: report))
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
