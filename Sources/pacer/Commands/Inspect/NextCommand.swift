import PacerEngine
import PacerSystem
import PacerTime

struct NextCommand: Command {
  private static let zone: Option = .init("zone", "ZONE", help: "A zone, or local (default UTC)")
  private static let after: Option = .init("after", "TIME", help: "Start after this (default now)")
  private static let count: Option = .init("count", "N", help: "How many times (default 5)")

  let manual: Manual = .init(
    name: "next", operands: ["EXPR"],
    summary: "Print the next times of a schedule, in UTC",
    details: """
      It takes cron's five fields or systemd's calendar syntax, and needs no store. Quote the
      schedule, or the shell will expand its stars. Separate several with semicolons.
      """,
    options: [zone, after, count],
    examples: [
      "pacer next '30 2 * * *' --zone Africa/Cairo",
      "pacer next 'Mon..Fri *-*-* 09:00' --zone local",
      "pacer next '0 9 * * MON#2' --after 2027-01-01T00:00:00Z --count 12",
    ])

  func run(_ call: Call) throws {
    let written: [Substring] = call.operands[0].split(
      separator: ";", omittingEmptySubsequences: false)
    let timetable = try Timetable(
      written.map { try Schedule(parsing: $0.trimmed) },
      in: (call.arguments.value(Self.zone) ?? ZoneChoice.utc).zone)
    let start: Instant =
      try call.arguments.value(Self.after) ?? call.arguments.value(.now) ?? SystemClock().now
    let count: Int = try call.arguments.value(Self.count, in: 1...100_000) ?? 5
    let times: [Instant] = Array(timetable.times(after: start).prefix(count))
    if timetable.runsAtBoot { Output.note("@reboot runs once after each boot, at no set time.") }
    if times.isEmpty && !timetable.runsAtBoot { Output.note("It has no time after \(start).") }
    try call.show(times, orText: times.map(\.description).joined(separator: "\n"))
  }
}
