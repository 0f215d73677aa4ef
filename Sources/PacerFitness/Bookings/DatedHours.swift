import PacerSystem
import PacerTime

/// Time on a coach's calendar and clock: `2027-01-14`, `2027-01-14 18:00`,
/// `2027-01-14 22:00-01:00`, `2027-01-14..2027-01-20` or `2027-01-14 12:00..2027-01-16 09:00`.
package struct DatedHours: Sendable, Hashable, JSONText {
  let start: CivilTime
  /// Nil if only a time to start was given.
  let end: CivilTime?

  package static let schema: Schema = .string(example: "2027-01-14 18:00-20:00")

  package var description: String {
    guard let end else { return "\(start)" }
    if start.time == .midnight, end.time == .midnight {
      let last: CivilDate = end.date.adding(days: -1)
      return last == start.date ? "\(last)" : "\(start.date)..\(last)"
    }
    return isPartOfDay ? "\(start)-\(end.time.asEnd)" : "\(start)..\(end)"
  }

  /// Whether it says at what time of day, and lasts under a day.
  var isPartOfDay: Bool {
    end.map { $0 < CivilTime(date: start.date.adding(days: 1), time: start.time) } ?? true
  }

  /// `length` applies if it has no end of its own.
  func time(in zone: Zone, orLasting length: Span) -> Range<Instant> {
    let first: Instant = zone.instant(of: start)
    return first..<max(first, end.map(zone.instant(of:)) ?? first + length)
  }
}

extension DatedHours {
  package init(parsing text: String) throws {
    let sides: [String] = text.plainHours(to: "..").split(
      separator: "..", omittingEmptySubsequences: false
    ).map { $0.trimmed }
    guard text.utf8.count <= 100, let first = sides.first?.nonEmpty, sides.count <= 2 else {
      throw Self.unreadable(text)
    }
    let (date, times): (CivilDate, [String]) = try Self.split(first)
    start = CivilTime(date: date, time: try times.first.map(TimeOfDay.init(parsing:)) ?? .midnight)
    switch (sides.dropFirst().first, times.count) {
    case (nil, 0): end = CivilTime(date: date.adding(days: 1), time: .midnight)
    case (nil, 1): end = nil
    case (nil, 2): end = try Self.end(at: times[1], after: start)
    case (let last?, 1) where !last.contains("-"): end = try Self.end(at: last, after: start)
    case (let last?, 0...1):
      let (lastDate, lastTimes): (CivilDate, [String]) = try Self.split(last)
      guard lastTimes.count <= 1 else { throw Self.unreadable(text) }
      let time: String = lastTimes.first ?? TimeOfDay.endOfDay
      end = CivilTime(
        date: lastDate.adding(days: time == TimeOfDay.endOfDay ? 1 : 0),
        time: try TimeOfDay(parsingEnd: time))
    default: throw Self.unreadable(text)
    }
    if let end, end <= start {
      throw Failure.input("\(text.quoted) does not end after it starts", remedy: Self.example)
    }
  }

  private static let example: String =
    "Write 2027-01-14 18:00, 2027-01-14 18:00-20:00, 2027-01-14 or 2027-01-14..2027-01-20."

  private static func unreadable(_ text: String) -> Failure {
    .input("\(text.quoted) is not a date with its hours", remedy: example)
  }

  private static func split(_ text: String) throws -> (CivilDate, times: [String]) {
    let date: Substring = text.prefix { $0 != " " && $0 != "t" }
    let rest: String = text[date.endIndex...].dropFirst().trimmed
    let times: [Substring] =
      rest.isEmpty ? [] : rest.split(separator: "-", omittingEmptySubsequences: false)
    return (try CivilDate(parsing: String(date)), times.map { $0.trimmed })
  }

  /// A time that is earlier than the start's is on the next day.
  private static func end(at text: String, after start: CivilTime) throws -> CivilTime {
    let time = try TimeOfDay(parsingEnd: text)
    let isNextDay: Bool = time == .midnight || time < start.time
    return CivilTime(date: start.date.adding(days: isNextDay ? 1 : 0), time: time)
  }
}
