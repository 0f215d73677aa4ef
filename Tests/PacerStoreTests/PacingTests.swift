import Testing

@testable import PacerStore

/// Plays a writer with an endless backlog against SQLite's busy handler, in made-up microseconds.
struct PacingTests {
  /// When the backlog holds the lock, if its commits take these times in rotation.
  func holds(
    of lengths: [Int], by writers: [Writer] = [.batch], isShared: Bool = true
  ) -> [Range<Int>] {
    var now = 1_000_000
    var pacing = Pacing(at: 0)
    if isShared { pacing.expectOtherWriters(at: now) }
    return (0..<40).map { index in
      let writer = writers[index % writers.count]
      now += 20 + max(0, pacing.pause(at: now + 20, for: writer))
      let start = now
      _ = pacing.beginHold(at: start)
      now += lengths[index % lengths.count]
      pacing.endHold(from: start, to: now, by: writer)
      return start..<now
    }
  }

  /// From `sqliteDefaultBusyCallback`.
  func admission(arrivingAt arrival: Int, among holds: [Range<Int>]) -> Int {
    var sleeps = [1, 2, 5, 10, 15, 20, 25, 25, 25, 50, 50][...]
    var now = arrival
    while holds.contains(where: { $0.contains(now) }) { now += (sleeps.popFirst() ?? 100) * 1000 }
    return now
  }

  @Test(arguments: [2500, 6000, 7900, 9000, 17_000, 40_000, 130_000, 2_500_000])
  func theAppWaitsForOneTaskAtMost(task: Int) {
    let holds = holds(of: [500, task], by: [.batch, .script])
    for arrival in stride(from: holds[0].lowerBound, to: holds[20].upperBound, by: task / 37) {
      let wait = arrival..<admission(arrivingAt: arrival, among: holds)
      #expect(holds.count { $0.count == task && $0.overlaps(wait) } <= 1)
    }
  }

  @Test func aShortCommitDoesNotDelayTheNext() {
    let holds = holds(of: [500])
    #expect(holds[1].lowerBound - holds[0].upperBound == 20)
  }

  @Test func onlyTheFirstScriptFollowsASlowClaimAtOnce() {
    let holds = holds(of: [3000, 500, 500], by: [.batch, .script, .script])
    #expect(holds[1].lowerBound - holds[0].upperBound == 20)
    #expect(holds[2].lowerBound - holds[1].upperBound > 5000)
  }

  @Test func aloneItPausesOnlyToDiscoverOthers() {
    let holds = holds(of: [10_000], isShared: false)
    let gaps = zip(holds, holds.dropFirst()).map { $1.lowerBound - $0.upperBound }
    #expect(gaps.prefix(10) == [20, 20, 20, 20, 2000, 20, 20, 20, 20, 2000])
  }

  @Test(arguments: [(10_000, 26_300), (500_000, 0)])
  func onlyASteadyWriterThatFallsSilentGetsOneLongerGap(interval: Int, gap: Int) {
    var pacing = Pacing(at: 0)
    pacing.expectOtherWriters(at: 1_000_000 - interval)
    pacing.expectOtherWriters(at: 1_000_000)
    #expect(pacing.takeGapIfMissed(at: 1_020_000) == 0)
    pacing.endHold(from: 1_040_000, to: 1_045_000, by: .batch)
    #expect(pacing.takeGapIfMissed(at: 1_045_000) == gap)
    #expect(pacing.takeGapIfMissed(at: 1_045_000) == 0)
  }

  @Test func aScriptHasItsGapWithNoOtherWriterInSight() {
    let holds = holds(of: [500, 7000], by: [.batch, .script], isShared: false)
    #expect(holds[2].lowerBound - holds[1].upperBound > 5000)
  }

  @Test func aBatchStandsBackOnlyWhileRequestsAreWriting() {
    var pacing = Pacing(at: 0)
    pacing.endHold(from: 1_000_000, to: 1_005_000, by: .batch)
    #expect(pacing.deference(at: 1_005_000) <= 0)
    pacing.endHold(from: 1_005_000, to: 1_005_500, by: .request)
    #expect(pacing.deference(at: 1_005_500) == 3500)
  }
}
