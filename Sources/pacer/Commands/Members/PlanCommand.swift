import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem

struct PlanCommand: Command {
  let manual: Manual = Manual(
    name: "members plan", operands: ["MEMBER", "[NUMBER]"],
    summary: "Show a member's workout plan",
    details: "It shows the running plan, or the earlier one with this NUMBER.",
    options: [],
    examples: ["pacer members plan layla", "pacer members plan layla 1 --json"])

  private static let table: Table = Table(
    [
      "name", "sets", Table.Column("EFFORT") { effort(of: $0).json }, "rest_seconds",
      Table.Column("NOTES") { notes(on: $0).json },
    ], whenEmpty: "No exercises.")

  func run(_ call: Call) throws {
    let number: Int? = try call.operands.dropFirst().first.map { text in
      try locating("NUMBER") { try Int(parsing: text) }
    }
    let session: Session = try call.open()
    let key: MemberKey = try session.member(call.operands[0])
    let plan: JSON = try session.write { try $0.plans.show(number, of: $0.settled(key)) }
    try call.show(plan, orText: Self.text(of: plan))
  }

  private static func text(of plan: JSON) -> String {
    let summary: JSON = .object(
      plan.fields.filter { !["workouts", "weekly_sets"].contains($0.name) })
    let workouts: [String] = plan["workouts"].elements.map { workout in
      "Day \(workout["day"].plainText): \(workout["title"].plainText.printable)\n"
        + table.render(workout["exercises"].elements)
    }
    return ([Outline.render(summary)] + workouts).joined(separator: "\n\n")
  }

  private static func effort(of entry: JSON) -> String {
    if let seconds = entry["seconds"].int { return "\(seconds) s" }
    let (fewest, most): (String, String) = (
      entry["min_reps"].plainText, entry["max_reps"].plainText
    )
    return fewest == most ? "\(most) reps" : "\(fewest)-\(most) reps"
  }

  private static func notes(on entry: JSON) -> String {
    var notes: [String] = []
    if let load = entry["added_load_percent"].int, load > 0 { notes.append("+\(load)% load") }
    if let reason = entry["replaced_for"].string {
      notes.append("for \(entry["slot"].plainText) (\(reason))")
    }
    if entry["locked"].bool == true { notes.append("locked") }
    return notes.joined(separator: ", ")
  }
}
