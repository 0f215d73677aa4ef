import PacerSystem

/// A time as an app keeps it in a column.
package enum StoredTime: Hashable, Sendable {
  case instant(Instant)
  case date(CivilDate)

  /// As seconds this is the year 5138, and as milliseconds 1973.
  private static let largestSeconds: Double = 1e11
  private static let julianDays: ClosedRange<Double> = 2_400_000...2_500_000

  package func instant(in zone: Zone) -> Instant {
    switch self {
    case .instant(let instant): instant
    case .date(let date): zone.startOfDay(date)
    }
  }

  /// Unix seconds or milliseconds, told apart by size.
  package init(unix number: Double) throws {
    guard abs(number) <= Double(Instant.latest.milliseconds) else {
      throw Failure.input(
        "\(number) is too large for a time", remedy: "Store Unix seconds or milliseconds.")
    }
    guard !Self.julianDays.contains(number) || number == number.rounded() else {
      throw Failure.input(
        "\(number) looks like a Julian day", remedy: "Store ISO text or Unix time.")
    }
    let milliseconds: Double = abs(number) < Self.largestSeconds ? number * 1000 : number
    // Rounded up, so that nothing is early, but not for a double's own error.
    self = .instant(Instant(milliseconds: Int64((milliseconds - 0.0005).rounded(.up))))
  }
}

extension StoredTime: Parsable {
  /// A bare date, a date and time that is in UTC unless it has an offset, or Unix time.
  package init(parsing text: String) throws {
    var cursor = TextCursor(text.trimmed)
    let date: CivilDate? = try cursor.date()
    if let date, cursor.isAtEnd {
      self = .date(date)
    } else if let date, let (time, billionths) = cursor.timeAfterDate(),
      let offset = cursor.isAtEnd ? 0 : cursor.utcOffset(), cursor.isAtEnd
    {
      let seconds: Int = CivilTime(date: date, time: time).seconds - offset
      self = .instant(
        Instant(seconds: seconds) + .milliseconds(billionths.roundedUp(by: 1_000_000)))
    } else if text.trimmed.utf8.allSatisfy({ $0.isDigit || "-.".utf8.contains($0) }),
      let number = Double(text.trimmed)
    {
      try self.init(unix: number)
    } else {
      throw Failure.input(
        "\(text.quoted) is not a time",
        remedy: "Store it like 2027-01-31 09:30:00, 2027-01-31, or as Unix time.")
    }
  }
}
