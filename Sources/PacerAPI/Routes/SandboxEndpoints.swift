import PacerDelivery
import PacerFitness
import PacerStore
import PacerSystem
import PacerTime

/// What an app's own tests need, in any language.
enum SandboxEndpoints {
  static let all: [Endpoint] = [
    Endpoint(.get, "/v1/admin/clock", "The sandbox's time", access: .sandbox) {
      ["now": try $0.store.read(\.now)] as JSON
    },
    Endpoint(
      .post, "/v1/admin/clock", "Move the fake clock, and wait for all work due by then",
      access: .sandbox,
      body: [
        .text("advance", "How far, such as 15m"), .time("to", "Or where to"),
        Parameter("jump", .boolean, "Go there at once, as after an outage"),
      ], lane: .slow, handler: moveClock),
    Endpoint(
      .get, "/v1/admin/inbox", "What was sent on every channel, links and codes included",
      access: .sandbox,
      query: Parameter.paging + [.text("to", "Only to this address")]
    ) { exchange in
      try exchange.page { SentLog.shared.page(after: $0, to: try exchange.value("to"), limit: $1) }
    },
  ]

  /// The daemon does nothing else on the way, so a slip must not keep it busy for hours.
  private static let longestJourney: Span = .days(3660)

  private static func moveClock(_ exchange: Exchange) throws -> JSON {
    let (span, time): (Span?, Instant?) = (try exchange.value("advance"), try exchange.value("to"))
    guard (span == nil) != (time == nil) else {
      throw Failure.input("where to is unclear", remedy: "Give either advance or to.")
    }
    let isJump: Bool = try exchange.value("jump") ?? false
    let now: Instant = try exchange.host.moveClock(jumping: isJump) { now in
      let end: Instant = time ?? now + (span ?? .zero)
      guard end - now <= longestJourney else {
        throw Failure.input("that is more than \(longestJourney) on", remedy: "Go in steps.")
      }
      return end
    }
    return ["now": now]
  }
}
