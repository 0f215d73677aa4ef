import PacerSystem

/// A step that repeats from an anchor. Days, weeks, months and years go by the local calendar.
package enum Recurrence: Hashable, Sendable {
  case exact(Span)
  case days(Int)
  case months(Int)

  /// Where repeats are counted from. `wall` is what was meant, even if a clock change skipped it.
  package struct Anchor: Sendable {
    package let instant: Instant
    let wall: CivilTime
    let zone: Zone

    /// `offset` after `time`, and then on to the first `timeOfDay` if one is given.
    package init(_ time: StoredTime, plus offset: Span, at timeOfDay: TimeOfDay?, in zone: Zone) {
      self.zone = zone
      let start: Instant = time.instant(in: zone) + offset
      guard let timeOfDay else {
        instant = start
        if case .date(let date) = time, offset == .zero {
          wall = CivilTime(date: date, time: .midnight)
        } else {
          wall = zone.civilTime(at: start)
        }
        return
      }
      // A skipped hour at the end of the day before runs into this one.
      let day: CivilDate = zone.date(at: start)
      wall =
        (-1...1).lazy.map { CivilTime(date: day.adding(days: $0), time: timeOfDay) }
        .first { zone.instant(of: $0) >= start }
        ?? CivilTime(date: day.adding(days: 2), time: timeOfDay)
      instant = zone.instant(of: wall)
    }
  }

  /// Each is reckoned from the anchor, so the 31st comes back after a short month. Number 0 is the
  /// anchor itself. Nil where the calendar ends.
  package func time(number: Int, from anchor: Anchor) -> Instant? {
    guard number > 0 else { return anchor.instant }
    let date: CivilDate
    switch self {
    case .exact(let span):
      let time: Instant = anchor.instant + span * number
      return time < .latest ? time : nil
    case .days(let count): date = anchor.wall.date.adding(days: count.saturatingProduct(number))
    case .months(let count):
      date = anchor.wall.date.adding(
        months: count.saturatingProduct(number), onDay: anchor.wall.date.day)
    }
    guard date.monthNumber < CivilDate.monthNumbers.upperBound else { return nil }
    return anchor.zone.instant(of: CivilTime(date: date, time: anchor.wall.time))
      + .milliseconds(Int(anchor.instant.milliseconds).modulo(1000))
  }

  /// The number of the first repeat that is not before `start`.
  package func firstNumber(notBefore start: Instant, from anchor: Anchor) -> Int {
    var number: Int = max(0, Int((start - anchor.instant).milliseconds / mean.milliseconds) - 2)
    while let time = time(number: number, from: anchor), time < start { number += 1 }
    return number
  }

  private var mean: Span {
    switch self {
    case .exact(let span): span
    case .days(let count): .days(count)
    case .months(let count): .seconds(2_629_746) * count
    }
  }
}

extension Recurrence: Parsable, CustomStringConvertible {
  /// A span, or a number of months or years: `12h`, `14d`, `2w`, `1mo`, `1y`.
  package init(parsing text: String) throws {
    var cursor = TextCursor(text.trimmed.lowercased())
    let count: Int? = cursor.number(digits: 1...6)
    cursor.skipSpaces()
    let unit: String = cursor.letters()
    let remedy: String = "Write it like 12h, 14d, 2w, 1mo or 1y."
    if let count, cursor.isAtEnd, let months = Self.monthsIn[unit] {
      self = .months(count * months)
    } else {
      let span: Span
      do {
        span = try Span(parsing: text)
      } catch let failure as Failure {
        throw Failure.input(failure.cause, remedy: remedy)
      }
      let isInDays: Bool = (unit.first == "d" || unit.first == "w") && span == .days(span.wholeDays)
      self = isInDays ? .days(span.wholeDays) : .exact(span)
    }
    guard mean >= .seconds(1) else {
      throw Failure.input("\(text.quoted) is less than a second", remedy: remedy)
    }
  }

  /// As in `14 days` or `year`, to follow "every".
  package var description: String {
    let words: String =
      switch self {
      case .exact(let span): span.inWords
      case .days(let count): count.counting("day")
      case .months(let count):
        count.isMultiple(of: 12) ? (count / 12).counting("year") : count.counting("month")
      }
    if case .exact = self { return words }
    return String(words.trimmingPrefix("1 "))
  }

  private static let monthsIn: [String: Int] = [
    "mo": 1, "month": 1, "months": 1, "y": 12, "yr": 12, "year": 12, "years": 12,
  ]
}
