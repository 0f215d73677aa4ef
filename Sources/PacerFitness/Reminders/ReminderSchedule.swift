import PacerStore
import PacerSystem
import PacerTime

/// Local times and the weekdays that they apply on: `18:00 mon,wed,fri` or `08:00,13:00 daily`.
package struct ReminderSchedule: Sendable, StoredAsText {
  /// In order, and never empty. So are the days.
  let times: [TimeOfDay]
  let days: [Weekday]

  private static let mostTimes: Int = 12
  private static let longestText: Int = 500
  private static let everyDay: String = "daily"
  private static let remedy: String = "Write it like 18:00 mon,wed,fri or 08:00,13:00 daily."

  package init(times: [TimeOfDay], days: [Weekday]) throws {
    self.times = Set(times).sorted()
    self.days = Weekday.allCases.filter(days.contains)
    guard (1...Self.mostTimes).contains(self.times.count), !days.isEmpty else {
      throw Failure.input("a reminder needs 1 to \(Self.mostTimes) times and at least one weekday")
    }
  }

  /// With no weekday it is for every day.
  package init(parsing text: String) throws {
    guard text.utf8.count <= Self.longestText else {
      throw Failure.input("that is too long for a reminder", remedy: Self.remedy)
    }
    var times: [TimeOfDay] = []
    var days: [Weekday] = []
    for word in text.split(whereSeparator: { $0 == "," || $0.isWhitespace }).map(String.init) {
      if word.first?.isNumber == true {
        times.append(try TimeOfDay(parsing: word))
      } else {
        days += word.folded == Self.everyDay ? Weekday.allCases : [try Weekday(parsing: word)]
      }
    }
    guard !times.isEmpty else { throw Failure.input("there is no time", remedy: Self.remedy) }
    try self.init(times: times, days: days.isEmpty ? Weekday.allCases : days)
  }

  package var description: String {
    let names: [String] = days == Weekday.allCases ? [Self.everyDay] : days.map(\.rawValue)
    return times.map(\.description).joined(separator: ",") + " " + names.joined(separator: ",")
  }

  /// Times that a clock change brings to one instant count as one.
  func first(after instant: Instant, in zone: Zone) -> CivilTime {
    var date: CivilDate = zone.date(at: instant)
    while true {
      for time in times where days.contains(date.weekday) {
        let candidate = CivilTime(date: date, time: time)
        if zone.instant(of: candidate) > instant { return candidate }
      }
      date = date.adding(days: 1)
    }
  }
}
