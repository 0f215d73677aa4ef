import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// What an app's own tests need, in any language.
enum SandboxEndpoints {
  static let all: [Endpoint] = [
    Endpoint("getClock", .get, "/v1/admin/clock", "The sandbox's time", access: .sandbox) {
      SandboxClock(now: try $0.store.read(\.now))
    },
    Endpoint(
      "moveClock", .post, "/v1/admin/clock",
      "Move the fake clock, and wait for all work due by then",
      access: .sandbox,
      body: [
        .text("advance", "How far, such as 15m"), .time("to", "Or where to"),
        Parameter("jump", .boolean, "Go there at once, as after an outage"),
      ], workload: .slow, handler: moveClock),
    Endpoint(
      "listSentMessages", .get, "/v1/admin/inbox",
      "What was sent on every channel, links and codes included",
      access: .sandbox,
      query: Parameter.paging + [.text("to", "Only to this address")]
    ) { exchange in
      try exchange.page(by: \SentLog.SentMessage.id) {
        try exchange.backend.delivery.sentLog?.page(after: $0, to: exchange.value("to"), limit: $1)
          ?? []
      }
    },
    Endpoint(
      "takeSnapshot", .post, "/v1/admin/snapshot", "Keep the whole file as it is, to reset to",
      access: .sandbox, workload: .slow
    ) { SandboxClock(now: try $0.api.host.takeSnapshot()) },
    Endpoint(
      "resetSandbox", .post, "/v1/admin/reset",
      "Put the file and its clock back as they were at the snapshot",
      access: .sandbox, workload: .slow
    ) { SandboxClock(now: try $0.api.host.resetToSnapshot()) },
    Endpoint(
      "resetDemo", .post, "/v1/admin/demo/reset", "Put a demo store back as it was seeded",
      access: .sandbox, status: 202, handler: resetDemo),
  ]

  /// The daemon does nothing else while it moves the clock, so a mistyped time must not keep it
  /// busy for hours.
  private static let longestJourney: Span = .days(3660)

  private static func moveClock(_ exchange: Exchange) throws -> SandboxClock {
    let (span, time): (Span?, Instant?) = (try exchange.value("advance"), try exchange.value("to"))
    guard (span == nil) != (time == nil) else {
      throw Failure.input("where to is unclear", remedy: "Give either advance or to.")
    }
    let isJump: Bool = try exchange.value("jump") ?? false
    let now: Instant = try exchange.api.host.moveClock(jumping: isJump) { now in
      let end: Instant = time ?? now + (span ?? .zero)
      guard end - now <= longestJourney else {
        throw Failure.input("that is more than \(longestJourney) on", remedy: "Go in steps.")
      }
      return end
    }
    return SandboxClock(now: now)
  }

  private static func resetDemo(_ exchange: Exchange) throws -> Repeatable<QueuedReset> {
    try exchange.write { scope in
      guard try scope.db.get(.isDemo) == true else {
        throw Refusal(.missing, "not_demo", "only a demo store can be reset")
      }
      let queue: RunQueue = try exchange.backend.catalog.queue(named: "demo-reset")
      return QueuedReset(
        run: try queue.addTask(in: scope.db))
    }
  }
}

private struct SandboxClock: Record {
  let now: Instant
}

private struct QueuedReset: Record {
  let run: RunKey
}
