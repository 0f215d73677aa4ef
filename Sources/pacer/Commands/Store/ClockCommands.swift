import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

struct ClockCommand: Command {
  let manual: Manual = .init(
    name: "clock",
    summary: "Show whether the clock is trusted",
    details: """
      A clock far ahead of the store's last known time holds all work, until it is corrected or you
      run 'pacer clock accept'.
      """,
    examples: ["pacer clock", "pacer clock --json"])

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let (clock, report): (ClockState, JSON) = try runtime.store.read { db in
      let clock: ClockState = try runtime.store.clockState(in: db)
      let holds = try Holds(in: db)
      let waiting: [JSON] = runtime.catalog.jobs.compactMap { job in
        holds.endOfWait(for: job).map { ["job": job.name, "until": $0] }
      }
      let report: JSON = [
        "state": Self.state(of: clock), "now": clock.now, "last_known_at": clock.lastKnown,
        "longest_jump": "\(clock.longestJump)", "gap_ended_at": try db.lastGapEnd(),
        "waiting_after_gap": waiting, "zone_data": ZoneDatabase.version,
      ]
      return (clock, report)
    }
    try call.show(report, orText: Outline.render(report) + (clock.hold.map { "\n\n! \($0)" } ?? ""))
  }

  private static func state(of clock: ClockState) -> String {
    if clock.lastKnown == nil { return "sandbox" }
    return clock.hold != nil ? "held" : clock.lead < .zero ? "behind" : "trusted"
  }
}

struct AcceptClockCommand: Command {
  let manual: Manual = .init(
    name: "clock accept",
    summary: "Declare the clock right, and end a hold",
    details: """
      Check the date first: all that is due by it is then settled, and cannot be taken back.
      Schedules and retries that a clock which ran ahead left in the future go on from now.
      """,
    examples: ["pacer clock accept"])

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let isAccepted: Bool = try runtime.store.acceptClock(
      by: call.actor, rewind: runtime.product.delivery.outbox.rewind)
    let now: Instant = try runtime.store.read(\.now)
    try call.show(
      ["accepted": isAccepted, "now": now] as JSON,
      orText: isAccepted ? "Accepted \(now) as the time." : "The clock was not in doubt.")
  }
}
