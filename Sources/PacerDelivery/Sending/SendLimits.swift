import PacerSystem

/// How hard one provider may be driven: the `Concurrency=` and `Rate=` keys of its section.
package struct SendLimits: Sendable {
  package let concurrency: Int
  package let rate: Rate?
  /// Enough to keep a thread busy during a commit. It also bounds the repeats after a crash.
  var claimsPerThread: Int = 8

  static let oneAtATime: SendLimits = .init(concurrency: 1)
  /// A stand-in answers at once, and nobody minds its repeats.
  static let standIn: SendLimits = .init(concurrency: 1, rate: nil, claimsPerThread: 256)
}

extension SendLimits {
  package init(concurrency: Int) { self.init(concurrency: concurrency, rate: nil) }

  package init(_ section: SettingsSection, usualConcurrency: Int) throws {
    self.init(
      concurrency: try section.value("Concurrency", default: usualConcurrency, in: 1...64),
      rate: try section.optional("Rate"))
  }
}

/// Sends in a length of real time, such as `10/s`, `600/m` or `5000/h`.
package struct Rate: Parsable, Sendable {
  /// The least time from the start of one send to the start of the next.
  let gapMicroseconds: Int

  private static let second: Int = 1_000_000
  private static let units: [(names: [String], seconds: Int)] = [
    (["s", "sec", "second"], 1), (["m", "min", "minute"], 60), (["h", "hr", "hour"], 3600),
  ]

  package init(parsing text: String) throws {
    guard let (number, name) = text.lowercased().replacing(" per ", with: "/").cut(at: "/"),
      let count = Int(number.trimmed),
      let unit = Self.units.first(where: { $0.names.contains(name.trimmed) })
    else {
      throw Failure.input("\(text.quoted) is not a rate", remedy: "Write it like 10/s or 600/m.")
    }
    // A message is checked before the throttle delays it, so a very low rate would let the check go
    // stale.
    guard count > 0, count <= 100_000 * unit.seconds, count * 60 >= unit.seconds else {
      throw Failure.input("\(text.quoted) is out of range", remedy: "Use 1/m to 100000/s.")
    }
    gapMicroseconds = (unit.seconds * Self.second + count - 1) / count
  }

  /// At least one.
  var sendsInASecond: Int { max(1, Self.second / gapMicroseconds) }
}
