import PacerEngine
import PacerFitness
import PacerSystem

struct ExplainCommand: Command {
  let manual: Manual = Manual(
    name: "explain", operands: ["MEMBER"],
    summary: "Tell what happened to a member and why, and what comes next",
    details: """
      The member is found by id, email or phone. It shows their latest 50 events and messages unless
      --limit says otherwise, and every deadline that is set.
      """,
    options: [.limit], examples: ["pacer explain layla@example.com", "pacer explain omar --json"])

  func run(_ call: Call) throws {
    let limit: Int = try call.limit(default: 50)
    let session: Session = try call.open()
    let report: JSON = try session.fitness.read(
      session.member(call.operands[0]), from: session.store
    ) { try Explanation(of: $1, in: $0).report(limit: limit) }
    try call.show(report, orText: Self.text(of: report))
  }

  private static func text(of report: JSON) -> String {
    let member: JSON = report["member"]
    let title: String = ["name", "id", "tier", "timezone"].filter { member[$0] != .null }
      .map { member[$0].forPeople }.joined(separator: ", ")
    func section(_ heading: String, _ list: String, time: String, _ words: (JSON) -> String)
      -> [String]
    {
      let rows: [String] = report[list].elements.map {
        "  \($0[time].plainText.prefix(19))Z  \($0["local"].plainText)  \(words($0).printable)"
      }
      return ["", "\(heading) (UTC, then local time)"] + (rows.isEmpty ? ["  Nothing."] : rows)
    }
    let parts: [[String]] = [
      [title], report["summary"].elements.map { "  \($0.forPeople)" },
      section("What happened", "history", time: "at") { $0["text"].plainText },
      section("Messages", "messages", time: "created_at") {
        "\($0["kind"].plainText) by \($0["channel"].plainText). \($0["text"].plainText)"
      },
      section("What comes next", "upcoming", time: "due_at") {
        let state: String = $0["paused"].bool == true ? " (paused)" : ""
        return "\($0["job"].plainText)\(state): \($0["rule"].plainText)"
      },
    ]
    return parts.joined().joined(separator: "\n")
  }
}
