/// Monthly boundaries: the first instant of one day of each month, in a zone.
///
/// Day 29 to 31 falls on a short month's last day and returns afterwards.
package struct MonthAnchor: Hashable, Sendable {
  /// Midnight UTC on the 1st.
  package static let utc: MonthAnchor = .init(day: 1, zone: .utc)

  package let day: Int
  package let zone: Zone

  package init(day: Int, zone: Zone) {
    self.day = min(max(day, 1), 31)
    self.zone = zone
  }

  /// The first boundary later than `instant`, or `Instant.latest` where the calendar ends.
  package func boundary(after instant: Instant) -> Instant {
    for month in zone.date(at: instant).monthNumber...CivilDate.monthNumbers.upperBound {
      let candidate: Instant = boundary(inMonth: month)
      if candidate > instant { return candidate }
    }
    return .latest
  }

  /// The start of the period that holds `instant`, or `Instant.earliest` if it has none.
  package func boundary(atOrBefore instant: Instant) -> Instant {
    // A clock put back across midnight can show last month after this month has begun.
    let latest: Int = zone.date(at: instant + .days(1)).monthNumber
    for month in (CivilDate.monthNumbers.lowerBound...latest).reversed() {
      let candidate: Instant = boundary(inMonth: month)
      if candidate <= instant { return candidate }
    }
    return .earliest
  }

  private func boundary(inMonth monthNumber: Int) -> Instant {
    zone.startOfDay(CivilDate(monthNumber: monthNumber, day: day))
  }
}
