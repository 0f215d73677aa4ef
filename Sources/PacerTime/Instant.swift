import PacerSystem

/// A moment, in Unix milliseconds. Arithmetic stops at the ends of the years 1 to 9999.
package struct Instant: Hashable, Comparable, Sendable {
  package static let earliest: Instant = .init(milliseconds: .min)
  package static let latest: Instant = .init(milliseconds: .max)

  package let milliseconds: Int64

  package init(milliseconds: Int64) {
    self.milliseconds = min(max(milliseconds, -62_135_596_800_000), 253_402_300_799_999)
  }

  init(seconds: Int) { self.init(milliseconds: Span.seconds(seconds).milliseconds) }

  package var unixSeconds: Int64 { Int64(seconds) }

  var seconds: Int { Int(milliseconds).floored(by: 1000) }

  package static func < (left: Instant, right: Instant) -> Bool {
    left.milliseconds < right.milliseconds
  }

  package static func + (instant: Instant, span: Span) -> Instant {
    Instant(milliseconds: instant.milliseconds.saturatingSum(span.milliseconds))
  }

  package static func - (instant: Instant, span: Span) -> Instant {
    Instant(milliseconds: instant.milliseconds.saturatingDifference(span.milliseconds))
  }

  package static func - (end: Instant, start: Instant) -> Span {
    Span(milliseconds: end.milliseconds - start.milliseconds)
  }
}

extension Instant: JSONText {
  /// RFC 3339 in UTC, with a fraction only when it is not zero.
  package var description: String {
    let utc = CivilTime(seconds: seconds)
    let thousandths: Int = Int(milliseconds).modulo(1000)
    let digits: Int = [
      utc.date.month, utc.date.day, utc.time.hour, utc.time.minute, utc.time.second,
    ]
    .reduce(utc.date.year) { $0 * 100 + $1 }
    return thousandths == 0
      ? String(filling: "####-##-##T##:##:##Z", with: digits)
      : String(filling: "####-##-##T##:##:##.###Z", with: digits * 1000 + thousandths)
  }

  package static var schema: Schema {
    .string(format: "date-time", example: "2027-01-31T09:30:00Z")
  }

  /// RFC 5322, as in `Mon, 01 Feb 2027 00:00:00 +0000`.
  package var emailDate: String {
    let utc = CivilTime(seconds: seconds)
    let date: CivilDate = utc.date
    let month: Substring = CivilDate.monthNames[date.month - 1].prefix(3)
    return "\(date.weekday.name.prefix(3)), \(date.day.padded(to: 2)) \(month) "
      + "\(date.year.padded(to: 4)) \(utc.time.withSeconds) +0000"
  }
}

extension Instant {
  /// A date and time with `Z` or an offset, or a bare date, which means its midnight in UTC.
  package init(parsing text: String) throws {
    var malformed: Failure {
      .input("\(text.quoted) is not a time", remedy: "Write it like 2027-01-31T09:30:00Z.")
    }
    var cursor = TextCursor(text.trimmed)
    guard let date = try cursor.date() else { throw malformed }
    guard !cursor.isAtEnd else {
      self.init(seconds: CivilTime(date: date, time: .midnight).seconds)
      return
    }
    guard let (time, billionths) = cursor.timeAfterDate() else { throw malformed }
    guard !cursor.isAtEnd else {
      throw Failure.input(
        "\(text.quoted) is ambiguous without a time zone",
        remedy: "Add Z for UTC, or an offset such as +02:00.")
    }
    guard let offset = cursor.utcOffset(), cursor.isAtEnd else { throw malformed }
    let seconds: Int = CivilTime(date: date, time: time).seconds - offset
    self.init(milliseconds: Int64(seconds * 1000 + billionths / 1_000_000))
    guard self.seconds == seconds else {
      throw Failure.input("\(text.quoted) is out of range", remedy: "Use the years 1 to 9999.")
    }
  }
}

extension TextCursor {
  mutating func timeAfterDate() -> (time: TimeOfDay, billionths: Int)? {
    guard skip("Tt "), let (time, hasSeconds) = timeOfDay(),
      let billionths = hasSeconds && skip(".,") ? billionths() : 0
    else { return nil }
    return (time, billionths)
  }

  /// `Z`, `UTC`, `+02`, `+0200` or `+02:00`, as seconds east of Greenwich.
  mutating func utcOffset() -> Int? {
    skipSpaces()
    guard let sign = sign() else { return ["Z", "UTC"].contains(letters().uppercased()) ? 0 : nil }
    guard let hours = number(digits: 2...2), hours < 24,
      let minutes = skip(":") || !isAtEnd ? number(digits: 2...2) : 0, minutes < 60
    else { return nil }
    return sign * (hours * 3600 + minutes * 60)
  }
}
