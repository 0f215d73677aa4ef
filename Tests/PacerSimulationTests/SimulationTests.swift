import Glibc
import PacerSystem
import PacerTime
import Testing

@Suite(.serialized) struct SimulationTests {
  /// `FIRST-LAST` or one seed, from `make soak`.
  static let soakSeeds: String? = Environment["PACER_SEEDS"]

  private static let refusals: [String] = [
    "account_locked", "session_expired", "token_unknown", "already_rated", "prompt_lapsed",
    "quota_exceeded", "slot_full", "slot_not_offered", "call_not_started",
  ]
  private static let endings: [String] =
    ["email", "sms", "whatsapp", "push", "webhook"].map { "sent \($0)" } + [
      "dropped email", "dropped push", "dead email", "dead push", "dead webhook",
    ]

  @Test func theFixedSeedsKeepEveryPromiseAndMeetEveryFault() throws {
    var digests: Set<UInt64> = []
    let counts: [String: Int] = try run(1...8) { digests.insert($1.digest) }
    #expect(digests.count == 8)
    let edits: [String] =
      JobsFolder.State.allCases.flatMap { ["edit \($0)", "rules \($0)"] }
      + Simulation.cartChanges.map { "cart \($0)" }
    let wanted: [String] =
      Fault.allCases.map(\.rawValue) + Request.names + Effect.types + [
        "join", "runByHand", "failed", "over quota", "repeat after a crash", "fallback",
        "dead token", "subscriber disabled", "coach purged", "inbox row applied", "long read",
        "reload", "ran post", "ran confirm", "ran tally", "fired nudge", "fired renew",
      ] + Self.refusals + Self.endings + edits
    #expect(wanted.filter { counts[$0] == nil } == [])
  }

  @Test func aSeedReplaysExactly() throws {
    #expect(try Simulation.run(seed: 7).digest == Simulation.run(seed: 7).digest)
  }

  @Test(.enabled(if: soakSeeds != nil)) func soak() throws {
    let ends: [Int] = try (Self.soakSeeds ?? "").split(separator: "-").map {
      try #require(Int($0), "SEED is a number, or a range such as 1-50")
    }
    let (first, last): (Int, Int) = (try #require(ends.min()), try #require(ends.max()))
    let stopwatch = Stopwatch()
    let counts: [String: Int] = try run(first...last) { seed, trace in
      guard seed == last || seed % 100 == 0 else { return }
      let line: String = "seed \(seed): digest \(String(trace.digest, radix: 16))\n"
      _ = write(STDOUT_FILENO, line, line.utf8.count)
    }
    for (kind, count) in counts.sorted(by: { $0.key < $1.key }) { print("\(kind): \(count)") }
    print(
      "\(last - first + 1) simulated years in \(stopwatch.elapsed.wholeSeconds) s,",
      "\(clock() / 1_000_000) s of CPU")
  }

  /// A seed that fails does not hide the next ones, up to a few.
  private func run(_ seeds: ClosedRange<Int>, afterEach: (Int, Trace) -> Void = { _, _ in }) throws
    -> [String: Int]
  {
    var counts: [String: Int] = [:]
    var failures: Int = 0
    for seed in seeds {
      do {
        let trace: Trace = try Simulation.run(seed: seed)
        counts.merge(trace.counts, uniquingKeysWith: +)
        afterEach(seed, trace)
      } catch {
        failures += 1
        guard failures < 5 else { throw error }
        Issue.record("\(error)")
      }
    }
    return counts
  }
}
