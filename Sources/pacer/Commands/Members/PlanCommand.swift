import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem

struct PlanCommand: Command {
  let manual: Manual = .init(
    name: "members plan", operands: ["MEMBER", "[NUMBER]"],
    summary: "Show a member's workout plan",
    details: "It shows the running plan, or the earlier one with this NUMBER.",
    options: [],
    examples: ["pacer members plan layla", "pacer members plan layla 1 --json"])

  private static let table: Table<PlannedExercise> = .init(
    [
      "name": \.entry.name, "sets": \.entry.sets, "effort": \.effort,
      "rest seconds": \.entry.restSeconds, "notes": \.notes,
    ], whenEmpty: "No exercises.")

  func run(_ call: Call) throws {
    let number: Int? = try call.operands.dropFirst().first.map { text in
      try locating("NUMBER") { try Int(parsing: text) }
    }
    let runtime: Runtime = try call.open()
    let key: MemberKey = try runtime.member(call.operands[0])
    if let number {
      let plan: NumberedPlan = try runtime.read(key) { try $0.plans.plan(number, of: $1) }
      try call.show(plan, orText: Self.text(of: plan.contents, under: plan.summary))
    } else {
      let plan: RunningPlan = try runtime.read(key) { try $0.plans.running(for: $1) }
      try call.show(plan, orText: Self.text(of: plan.contents, under: plan.status))
    }
  }

  private static func text(of contents: PlanContents, under summary: some Record) -> String {
    let workouts: [String] = contents.workouts.map {
      "Day \($0.day): \($0.title.printable)\n" + table.render($0.exercises)
    }
    return ([Outline.render(summary)] + workouts).joined(separator: "\n\n")
  }

}

extension PlannedExercise {
  fileprivate var effort: String {
    guard let fewest = entry.minReps, let most = entry.maxReps else {
      return "\(entry.seconds ?? 0) s"
    }
    return fewest == most ? "\(most) reps" : "\(fewest)-\(most) reps"
  }

  fileprivate var notes: String {
    var notes: [String] = []
    if entry.addedLoadPercent > 0 { notes.append("+\(entry.addedLoadPercent)% load") }
    if let replacedFor { notes.append("for \(slot) (\(replacedFor.rawValue))") }
    if locked { notes.append("locked") }
    return notes.joined(separator: ", ")
  }
}
