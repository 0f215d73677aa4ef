import PacerEngine
import PacerSystem
import PacerTime

struct NextCommand: Command {
  private static let zone: Option = .init("zone", "ZONE", help: "The time zone (default UTC)")
  private static let after: Option = .init("after", "TIME", help: "Start after this (default now)")
  private static let count: Option = .init("count", "N", help: "How many times (default 5)")

  let manual: Manual = .init(
    name: "next", operands: ["EXPR"],
    summary: "Print the next times of a schedule, in UTC",
    details: "It needs no store. Quote the schedule, or the shell will expand its stars.",
    options: [zone, after, count],
    examples: [
      "pacer next '30 2 * * *' --zone Africa/Cairo",
      "pacer next '0 9 * * MON#2' --after 2027-01-01T00:00:00Z --count 12",
    ])

  func run(_ call: Call) throws {
    let timetable = Timetable(
      schedule: try Schedule(parsing: call.operands[0]),
      zone: try call.arguments.value(Self.zone) ?? .utc)
    let start: Instant =
      try call.arguments.value(Self.after) ?? call.arguments.value(.now) ?? SystemClock().now
    let count: Int = try call.arguments.value(Self.count, in: 1...100_000) ?? 5
    let times: [Instant] = Array(timetable.times(after: start).prefix(count))
    try call.show(times, orText: times.map(\.description).joined(separator: "\n"))
  }
}
