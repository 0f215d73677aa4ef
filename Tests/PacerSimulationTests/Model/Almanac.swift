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

  /// Every offset, and every change of one, is on a quarter of an hour.
  static func start(ofDay day: Int, in zone: Zone) -> Instant {
    let utc: Instant = Instant(milliseconds: Int64(day) * dayLength)
    var time: Instant = utc - zone.offset(at: utc) - .hours(3)
    while Self.day(of: time, in: zone) < day { time = time + .minutes(15) }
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
      var parts: tm = tm()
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

  /// The same second of the day in UTC, some months on.
  static func adding(months: Int, to time: Instant) -> Instant {
    let from: (month: Int, day: Int) = date(ofDay: day(of: time, in: .utc))
    let midnight: Int64 = Int64(day(from.day, ofMonth: from.month + months)) * dayLength
    return Instant(milliseconds: midnight + time.milliseconds % dayLength / 1000 * 1000)
  }
}
