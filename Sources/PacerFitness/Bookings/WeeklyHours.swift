import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// When a coach takes calls: `mon-thu 09:00-12:00, sat 22:30-02:00`, or `off`.
package struct WeeklyHours: Sendable, Equatable, StoredAsText, JSONText {
  /// Up to a day, from a time on its weekday. An end that is not after the start is on the next.
  private struct Window: Sendable, Equatable, CustomStringConvertible {
    let weekday: Weekday
    let start: TimeOfDay
    let end: TimeOfDay

    var description: String { "\(weekday) \(start)-\(end.asEnd)" }
    var endsNextDay: Bool { end <= start }
    var nextDay: Weekday { Weekday(wrapping: weekday.number + 1) }

    var minutes: Int {
      end.minutesSinceMidnight - start.minutesSinceMidnight + (endsNextDay ? 24 * 60 : 0)
    }

    /// Whether `other` starts before this one is over.
    func runs(into other: Window) -> Bool {
      other.weekday == weekday
        ? other.start >= start && (endsNextDay || other.start < end)
        : other.weekday == nextDay && endsNextDay && other.start < end
    }

    /// Whether the two are one night, written in two parts.
    func isContinued(by other: Window) -> Bool {
      end == .midnight && other.weekday == nextDay && other.start == .midnight
        && !other.endsNextDay && other.end < start
    }
  }

  static let off: WeeklyHours = .init(windows: [])
  private static let mostWindows: Int = 100

  private let windows: [Window]
  /// With each night that is split at midnight joined up, so that a slot may span the split.
  private let joined: [Window]

  private init(windows: [Window]) {
    self.windows = windows
    joined = windows.compactMap { window in
      guard !windows.contains(where: { $0.isContinued(by: window) }) else { return nil }
      let end: TimeOfDay = windows.first(where: window.isContinued(by:))?.end ?? window.end
      return Window(weekday: window.weekday, start: window.start, end: end)
    }
  }

  package var description: String {
    windows.isEmpty ? "off" : windows.map(\.description).joined(separator: ", ")
  }

  package static let schema: Schema = .string(example: "mon-thu 09:00-12:00")

  /// The slots of the hours that begin on `date`.
  func slots(on date: CivilDate, in zone: Zone, lasting length: Span) -> [Range<Instant>] {
    joined.filter { $0.weekday == date.weekday }.flatMap { window -> [Range<Instant>] in
      let lastDay: CivilDate = date.adding(days: window.endsNextDay ? 1 : 0)
      let start: Instant = zone.instant(of: CivilTime(date: date, time: window.start))
      let end: Instant = zone.instant(of: CivilTime(date: lastDay, time: window.end))
      return (start..<max(start, end)).slots(lasting: length)
    }
  }

  func requireRoom(forMinutes minutes: Int) throws {
    guard let window = joined.first(where: { $0.minutes < minutes }) else { return }
    throw Failure.input(
      "\(window) is shorter than a slot of \(minutes) minutes",
      remedy: "Lengthen it, or shorten the slots.")
  }
}

extension WeeklyHours {
  package init(parsing text: String) throws {
    let parts: [String] = text.plainHours(to: "-").split { ",;،".contains($0) || $0.isNewline }
      .compactMap { $0.trimmed.nonEmpty }
    guard (1...Self.mostWindows).contains(parts.count) else {
      throw Failure.input("give 1 to \(Self.mostWindows) stretches of hours", remedy: Self.example)
    }
    let windows: [Window] = try (parts == ["off"] ? [] : parts).flatMap(Self.parse).sorted {
      ($0.weekday.number, $0.start) < ($1.weekday.number, $1.start)
    }
    guard windows.count <= Self.mostWindows else {
      throw Failure.input("a week has at most \(Self.mostWindows) stretches", remedy: "Join some.")
    }
    // The week's last hours may run into its first.
    for (first, second) in zip(windows, windows.dropFirst() + windows.prefix(1))
    where windows.count > 1 && first.runs(into: second) {
      throw Failure.input("\(first) overlaps \(second)", remedy: "Join them into one.")
    }
    self.init(windows: windows)
  }

  private static let example: String = "Write mon-thu 09:00-12:00, sat 22:30-02:00, or off."

  private static func parse(_ text: String) throws -> [Window] {
    let names: Substring = text.prefix { !$0.isNumber }
    let days: [Weekday] = try names.split(separator: "-").map { try Weekday(parsing: $0.trimmed) }
    let times: [String] = text[names.endIndex...].split(separator: "-").map { $0.trimmed }
    guard let first = days.first, let last = days.last, days.count <= 2, times.count == 2 else {
      throw Failure.input("\(text.quoted) is not a day and two times", remedy: example)
    }
    let start = try TimeOfDay(parsing: times[0])
    let end = try TimeOfDay(parsingEnd: times[1])
    guard end == .midnight || end != start else {
      throw Failure.input(
        "\(text.quoted) ends as it starts", remedy: "For a whole day, write 00:00-24:00.")
    }
    return (0...(last.number - first.number + 7) % 7).map {
      Window(weekday: Weekday(wrapping: first.number + $0), start: start, end: end)
    }
  }
}

extension TimeOfDay {
  static let endOfDay: String = "24:00"

  /// As the end of some hours, where midnight closes a day.
  var asEnd: String { self == .midnight ? Self.endOfDay : description }

  init(parsingEnd text: String) throws {
    self = text == Self.endOfDay ? .midnight : try TimeOfDay(parsing: text)
  }
}

extension String {
  /// In lower case, with plain digits and dashes, and `separator` in place of the word "to".
  func plainHours(to separator: String) -> String {
    withPlainDigits.lowercased().replacing("–", with: "-").replacing(" to ", with: separator)
  }
}
