import PacerTime

/// A promise of the product's that a run found broken.
struct Violation: Error, CustomStringConvertible {
  enum Promise: String {
    case early = "nothing early"
    case lost = "nothing lost"
    case twice = "nothing twice"
    case overdrawn = "no quota overdrawn"
    case unsettled = "all settled"
    case model = "as the model says"
    case sound = "a sound store"
  }

  let description: String

  init(_ promise: Promise, _ detail: String) { description = "[\(promise.rawValue)] \(detail)" }
}

/// All that happened in a run: as a digest, as counts, and the last lines in full.
final class Trace {
  private(set) var digest: UInt64 = 0xCBF2_9CE4_8422_2325
  private(set) var counts: [String: Int] = [:]
  private var lines: [(time: Instant, text: String)] = []
  let clock: FakeClock

  private static let kept: Int = 60

  init(clock: FakeClock) { self.clock = clock }

  func note(_ kind: String, _ detail: String = "") {
    let text: String = kind + " " + detail
    counts[kind, default: 0] += 1
    mix(Int(clock.now.milliseconds))
    for byte in text.utf8 { mix(Int(byte)) }
    remark(text)
  }

  /// For what is no part of the digest, such as a log line that names the temporary folder.
  func remark(_ text: String) {
    if lines.count == 2 * Self.kept { lines.removeFirst(Self.kept) }
    lines.append((clock.now, text))
  }

  func mix(_ number: Int) {
    digest = (digest ^ UInt64(truncatingIfNeeded: number)) &* 0x100_0000_01B3
  }

  var tail: String {
    lines.suffix(Self.kept).map { "  \($0.time) \($0.text)" }.joined(separator: "\n")
  }
}
