import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// When a coach takes calls: `mon-thu 09:00-12:00, sat 18:00-24:00`, or `off`.
package struct WeeklyHours: Sendable, Equatable, StoredAsText, JSONText {
  /// Part of one day. An end at midnight is the end of that day.
  private struct Window: Sendable, Equatable, CustomStringConvertible {
    let weekday: Weekday
    let start: TimeOfDay
    let end: TimeOfDay

    var description: String { "\(weekday) \(start)-\(end == .midnight ? "24:00" : "\(end)")" }

    func ends(after time: TimeOfDay) -> Bool { end == .midnight || end > time }
  }

  static let off: WeeklyHours = .init(windows: [])
  private static let mostWindows: Int = 100

  private let windows: [Window]

  package var description: String {
    windows.isEmpty ? "off" : windows.map(\.description).joined(separator: ", ")
  }

  package static let schema: Schema = .string(example: "mon-thu 09:00-12:00")

  /// Slots fill the real time between a window's two ends, so an hour that the clocks skip has
  /// none and one that they repeat has them twice.
  func slots(on date: CivilDate, in zone: Zone, lasting length: Span) -> [Range<Instant>] {
    windows.filter { $0.weekday == date.weekday }.flatMap { window -> [Range<Instant>] in
      let lastDay: CivilDate = date.adding(days: window.end == .midnight ? 1 : 0)
      let start: Instant = zone.instant(of: CivilTime(date: date, time: window.start))
      let end: Instant = zone.instant(of: CivilTime(date: lastDay, time: window.end))
      let count: Int = max(0, (end - start).wholeSeconds / length.wholeSeconds)
      return (0..<count).map { (index: Int) -> Range<Instant> in
        let slot: Instant = start + length * index
        return slot..<(slot + length)
      }
    }
  }

  func requireRoom(forMinutes minutes: Int) throws {
    for window in windows {
      let end: Int = window.end == .midnight ? 24 * 60 : window.end.minutesSinceMidnight
      guard end - window.start.minutesSinceMidnight < minutes else { continue }
      throw Failure.input(
        "\(window) is shorter than a slot of \(minutes) minutes",
        remedy: "Lengthen it, or shorten the slots.")
    }
  }
}

extension WeeklyHours {
  package init(parsing text: String) throws {
    let plain: String = text.withPlainDigits.lowercased().replacing("–", with: "-").replacing(
      " to ", with: "-")
    let parts: [String] = plain.split { ",;،".contains($0) || $0.isNewline }.compactMap {
      $0.trimmed.nonEmpty
    }
    guard (1...Self.mostWindows).contains(parts.count) else {
      throw Failure.input("give 1 to \(Self.mostWindows) stretches of hours", remedy: Self.example)
    }
    windows = try (parts == ["off"] ? [] : parts).flatMap(Self.parse).sorted {
      ($0.weekday.number, $0.start) < ($1.weekday.number, $1.start)
    }
    guard windows.count <= Self.mostWindows else {
      throw Failure.input("a week has at most \(Self.mostWindows) stretches", remedy: "Join some.")
    }
    for (first, second) in zip(windows, windows.dropFirst())
    where first.weekday == second.weekday && first.ends(after: second.start) {
      throw Failure.input("\(first) overlaps \(second)", remedy: "Join them into one.")
    }
  }

  private static let example: String = "Write mon-thu 09:00-12:00, sat 18:00-24:00, or off."

  private static func parse(_ text: String) throws -> [Window] {
    let names: Substring = text.prefix { !$0.isNumber }
    let days: [Weekday] = try names.split(separator: "-").map { try Weekday(parsing: $0.trimmed) }
    let times: [String] = text[names.endIndex...].split(separator: "-").map { $0.trimmed }
    guard let first = days.first, let last = days.last, days.count <= 2, times.count == 2 else {
      throw Failure.input("\(text.quoted) is not a day and two times", remedy: example)
    }
    let start = try TimeOfDay(parsing: times[0])
    let end: TimeOfDay = times[1] == "24:00" ? .midnight : try TimeOfDay(parsing: times[1])
    guard end == .midnight || end > start else {
      throw Failure.input(
        "\(text.quoted) does not end after it starts",
        remedy: "Split hours that pass midnight in two.")
    }
    return (0...(last.number - first.number + 7) % 7).map {
      Window(weekday: Weekday(wrapping: first.number + $0), start: start, end: end)
    }
  }
}
