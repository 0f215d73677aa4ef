import PacerSystem
import PacerTime

/// Whose transaction it is.
package enum Writer: Sendable {
  case batch, request
  /// An admin's own SQL, which takes as long as it takes.
  case script
}

/// Decides on the gaps between one process's commits. SQLite's lock has no queue, so back-to-back
/// commits would starve the app. All times are microseconds on the monotonic clock.
///
/// A stretch is a series of holds of the lock with no gap that a waiting writer is sure to see.
struct Pacing {
  private var stretch: (start: Int, end: Int)
  private var stretchHasScript: Bool = false
  /// The latest long hold that was not a request's.
  private var batch: (start: Int, end: Int)
  private var restedAt: Int
  private var sharedUntil: Int
  private var servingUntil: Int
  /// When another writer last showed, if that was soon after the time before.
  private var steadyWriterSeenAt: Int?

  static let longGap: Int = 105_000
  static let discoveryGap: Int = 2000
  /// A shorter stretch may take in another commit, so that a timer is not made late by a pause.
  static let shortStretch: Int = 2000
  private static let discoveryInterval: Int = 50_000
  private static let longGapInterval: Int = 3_000_000
  private static let sharedFor: Int = 60_000_000
  private static let steadyInterval: Int = 40_000
  private static let roomForRequests: Int = 4000
  /// What SQLite's usual busy handler sleeps between its tries, in milliseconds; then 100.
  private static let busySleeps: [Int] = [1, 2, 5, 10, 15, 20, 25, 25, 25, 50, 50]

  init(at now: Int) {
    (stretch, batch, restedAt, servingUntil) = ((now, now), (now, now), now, now)
    // Until it has had time to look, a new process assumes that it is not alone.
    sharedUntil = now + 200_000
  }

  /// The gap to leave after holding the lock for `hold`. It is a little longer than the sleep that
  /// SQLite's busy handler has reached by then, so a waiting writer is sure to retry within it.
  static func gap(afterHolding hold: Int) -> Int {
    var waited: Int = 0
    let sleep: Int? = busySleeps.first { sleep in
      waited += sleep * 1000
      return hold < waited
    }
    return (sleep ?? 100) * 1050 + 50
  }

  func isShared(at now: Int) -> Bool { now < sharedUntil }

  /// Gaps halve throughput, so they are left in full only for a while after another writer shows.
  mutating func expectOtherWriters(at now: Int) {
    steadyWriterSeenAt = now - (sharedUntil - Self.sharedFor) < Self.steadyInterval ? now : nil
    sharedUntil = now + Self.sharedFor
  }

  /// A steady writer that falls silent may have missed a gap on a busy machine. Its sleeps have
  /// then outgrown the usual gaps, so it gets one that fits them. Returns what is left of that.
  mutating func takeGapIfMissed(at now: Int) -> Int {
    guard let seen = steadyWriterSeenAt, now - seen >= Self.steadyInterval else { return 0 }
    steadyWriterSeenAt = nil
    return stretch.end + Self.gap(afterHolding: 2 * Self.steadyInterval) - now
  }

  /// How long to leave the lock alone before taking it.
  func pause(at now: Int, for writer: Writer = .batch) -> Int {
    // The first script follows the commit that started it at once, even if that met a slow sync.
    let isFirstScript: Bool = writer == .script && !stretchHasScript
    if isFirstScript, stretch.end - stretch.start < 5000 { return 0 }
    let isFull: Bool = writer == .script || leavesFullGap(at: now)
    let longest: Int = isFull ? Self.shortStretch : Self.discoveryInterval
    return stretch.end - stretch.start < longest ? 0 : endOfGap(isFull: isFull) - now
  }

  /// How long a batch waits before it queues for the lock. While requests are being served, this
  /// lets several of them through between batches, where strict alternation would allow one.
  func deference(at now: Int) -> Int {
    guard now < servingUntil else { return 0 }
    let gap: Int = isShared(at: now) ? Self.gap(afterHolding: batch.end - batch.start) : 0
    return batch.end + gap + Self.roomForRequests - now
  }

  /// Returns how long the work of a batch that has the lock from now may take.
  mutating func beginHold(at now: Int) -> Int {
    if now - stretch.end >= Self.longGap { restedAt = now }
    if now >= endOfGap(isFull: leavesFullGap(at: now)) {
      (stretch.start, stretchHasScript) = (now, false)
    }
    if isShared(at: now) { return max(1000, 4800 - (now - stretch.start)) }
    return now < servingUntil ? 4800 : 10_000
  }

  mutating func endHold(from start: Int, to now: Int, by writer: Writer) {
    stretch.end = now
    stretchHasScript = stretchHasScript || writer == .script
    if writer == .request {
      servingUntil = now + 1_000_000
    } else if now - start >= Self.shortStretch {
      batch = (start, now)
    }
  }

  /// Whether it is time for a long gap. SQLite's usual busy handler slows to one try every 100 ms,
  /// so a writer that has not been noticed yet could miss every short gap and time out.
  mutating func takeLongGapIfDue(at now: Int) -> Bool {
    guard now - restedAt >= Self.longGapInterval else { return false }
    restedAt = now
    return true
  }

  /// A script may hold the lock for long, so it has full gaps even if no other writer has shown.
  private func leavesFullGap(at now: Int) -> Bool { stretchHasScript || isShared(at: now) }

  private func endOfGap(isFull: Bool) -> Int {
    stretch.end + (isFull ? Self.gap(afterHolding: stretch.end - stretch.start) : Self.discoveryGap)
  }
}
