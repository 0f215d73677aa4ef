import Glibc
import PacerTime

/// The model's calendar: libc's arithmetic and a plain search. All that it takes from the product
/// is a zone's offset at an instant, which other tests compare with `zdump`.
enum Almanac {
  private static let dayLength: Int64 = 86_400_000

  /// Days since 1970, on the zone's clocks.
  static func day(of time: Instant, in zone: Zone) -> Int {
    Int((time + zone.offset(at: time)).milliseconds / dayLength)
  }

  static func hour(of time: Instant, in zone: Zone) -> Int {
    Int((time + zone.offset(at: time)).milliseconds % dayLength / 3_600_000)
  }

  static let weekdays: [String] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]

  static func text(ofMinute minute: Int) -> String {
    [minute / 60, minute % 60].map { $0 < 10 ? "0\($0)" : "\($0)" }.joined(separator: ":")
  }

  /// Its place in `weekdays`.
  static func weekday(ofDay day: Int) -> Int { (day + 3) % 7 }

  static func start(ofDay day: Int, in zone: Zone) -> Instant { time(0, onDay: day, in: zone) }

  /// When the zone's clocks first reach that minute of the day. Like every offset and every change
  /// of one, the minute must be on a quarter of an hour.
  static func time(_ minute: Int, onDay day: Int, in zone: Zone) -> Instant {
    let shown: Instant = Instant(milliseconds: Int64(day) * dayLength) + .minutes(minute)
    var time: Instant = shown - zone.offset(at: shown) - .hours(3)
    while time + zone.offset(at: time) < shown { time = time + .minutes(15) }
    return time
  }

  /// The month counts from January 1900.
  static func date(ofDay day: Int) -> (month: Int, day: Int) {
    var (seconds, parts): (Int, tm) = (day * 86_400, tm())
    gmtime_r(&seconds, &parts)
    return (Int(parts.tm_year * 12 + parts.tm_mon), Int(parts.tm_mday))
  }

  /// That day of the month, or its last if the month is too short.
  static func day(_ day: Int, ofMonth month: Int) -> Int {
    func first(of month: Int) -> Int {
      var parts = tm()
      (parts.tm_mon, parts.tm_mday) = (Int32(month), 1)
      return timegm(&parts) / 86_400
    }
    return min(first(of: month) + day - 1, first(of: month + 1) - 1)
  }

  /// The first start of that day of a month that is later than `time`.
  static func next(monthDay: Int, in zone: Zone, after time: Instant) -> Instant {
    let month: Int = date(ofDay: day(of: time, in: zone)).month
    let own: Instant = start(ofDay: day(monthDay, ofMonth: month), in: zone)
    return own > time ? own : start(ofDay: day(monthDay, ofMonth: month + 1), in: zone)
  }

  /// The last start of that day of a month that is not later than `time`.
  static func last(monthDay: Int, in zone: Zone, by time: Instant) -> Instant {
    let month: Int = date(ofDay: day(of: time, in: zone)).month
    let own: Instant = start(ofDay: day(monthDay, ofMonth: month), in: zone)
    return own <= time ? own : start(ofDay: day(monthDay, ofMonth: month - 1), in: zone)
  }

  /// The same second of the day in UTC, some months on.
  static func adding(months: Int, to time: Instant) -> Instant {
    let from: (month: Int, day: Int) = date(ofDay: day(of: time, in: .utc))
    let midnight = Int64(day(from.day, ofMonth: from.month + months)) * dayLength
    return Instant(milliseconds: midnight + time.milliseconds % dayLength / 1000 * 1000)
  }
}
