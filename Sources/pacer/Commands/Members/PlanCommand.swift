import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem

struct PlanCommand: Command {
  private static let alternatives: Option = .init(
    "alternatives", "SLOT", help: "List what it may be swapped for")
  private static let swap: Option = .init("swap", "SLOT", help: "Swap its exercise")
  private static let exercise: Option = .init("for", "EXERCISE", help: "What to swap it for")
  private static let revert: Option = .init("revert", "SLOT", help: "Undo its swap")
  private static let day: Option = .init("day", "N", help: "On this day only (default all)")
  private static let flagged: Option = .init(
    "flagged", help: "List this coach's members whose plan needs review")

  let manual: Manual = .init(
    name: "members plan", operands: ["MEMBER", "[NUMBER]"],
    summary: "Show a member's workout plan, or swap an exercise",
    details: "It shows the running plan, or the earlier one with this NUMBER.",
    options: [alternatives, swap, exercise, revert, day, flagged, .locale],
    examples: [
      "pacer members plan layla", "pacer members plan layla 1 --json",
      "pacer members plan selin --flagged",
    ])

  private static let table: Table<PlannedExercise> = .init(
    [
      "name": \.entry.name, "sets": \.entry.sets, "effort": \.effort,
      "rest seconds": \.entry.restSeconds, "slot": \.slot, "notes": \.notes,
    ], whenEmpty: "No exercises.")
  private static let alternativesTable: Table<Alternative> = .init(
    ["id": \.exercise.id, "name": \.exercise.name, "also on days": \.alsoOnDays],
    whenEmpty: "No alternatives.")
  private static let flaggedTable: Table<FlaggedPlan> = .init(
    [
      "id": \.id, "name": \.name, "plan": \.plan, "reasons": \.flagReasons,
      "deficit withheld": \.deficitWithheld,
    ], whenEmpty: "No plan needs review.")

  func run(_ call: Call) throws {
    try Self.refuseMixtures(in: call)
    let number: Int? = try call.operands.dropFirst().first.map { text in
      try locating("NUMBER") { try Int(parsing: text) }
    }
    let day: Int? = try call.arguments.value(Self.day, in: Swaps.days)
    let runtime: Runtime = try call.open()
    let key: MemberKey = try runtime.member(
      call.operands[0], changing: [Self.swap, Self.revert].contains(where: call.arguments.has))
    let language: Language = try call.language(in: runtime) ?? .en
    if let number {
      let plan: NumberedPlan = try runtime.read(key) {
        try $0.read(in: language).plans.plan(number, of: $1)
      }
      return try call.show(plan, orText: Self.text(of: plan.contents, under: plan.summary))
    }
    if call.arguments.has(Self.flagged) {
      let all: [FlaggedPlan] = try runtime.read {
        try $0.flaggedPlans.list(for: key, after: nil, limit: .max)
      }
      return try call.show(all, as: Self.flaggedTable)
    }
    if let slot: String = try call.arguments.value(Self.alternatives) {
      let all: [Alternative] = try runtime.read(key) {
        try $0.read(in: language).swaps.alternatives(for: slot, on: day, of: $1)
      }
      return try call.show(all, as: Self.alternativesTable)
    }
    if let slot: String = try call.arguments.value(Self.swap) {
      let id: String = try call.arguments.required(Self.exercise)
      try runtime.write { try $0.swaps.swap(slot, on: day, for: id, of: $0.settled(key)) }
    } else if let slot: String = try call.arguments.value(Self.revert) {
      try runtime.write { try $0.swaps.revert(slot, on: day, of: $0.settled(key)) }
    }
    let plan: RunningPlan = try runtime.read(key) {
      try $0.read(in: language).plans.running(for: $1)
    }
    try call.show(plan, orText: Self.text(of: plan.contents, under: plan.status))
  }

  private static func refuseMixtures(in call: Call) throws {
    let has: (Option) -> Bool = call.arguments.has
    let onSlot: Int = [alternatives, swap, revert].count(where: has)
    guard onSlot + (has(flagged) ? 1 : 0) + call.operands.dropFirst().count <= 1 else {
      throw Failure.input(
        "that asks for several things at once",
        remedy: "Give one of NUMBER, --alternatives, --swap, --revert and --flagged.")
    }
    guard has(swap) || !has(exercise), onSlot > 0 || !has(day) else {
      throw Failure.input(
        "no slot is named for --for or --day",
        remedy: "Write it like --swap band-row --for band-pulldown --day 5.")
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
