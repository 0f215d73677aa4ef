import PacerSystem
import PacerTime

/// One or more schedules in a zone. A time that several of them name counts once.
package struct Timetable: Sendable, CustomStringConvertible {
  private let schedules: [Schedule]
  private let zone: Zone

  private static let mostSchedules: Int = 100
  /// No schedule contains it.
  private static let separator: Character = ";"

  package init(_ schedules: [Schedule], in zone: Zone) throws {
    guard schedules.count <= Self.mostSchedules else {
      throw Failure.input(
        "there are more than \(Self.mostSchedules.counting("schedule"))",
        remedy: "Join some with lists and ranges.")
    }
    self.schedules = schedules.reduce(into: []) { if !$0.contains($1) { $0.append($1) } }
    self.zone = zone
  }

  /// Without the zone.
  package var written: String {
    schedules.map(\.description).joined(separator: "\(Self.separator) ")
  }
  package var description: String { "\(written) \(zone)" }
  package var inWords: String {
    schedules.map { $0.isAtBoot ? $0.inWords : "\($0.inWords) (\($0.zone ?? zone))" }
      .joined(separator: ", and ")
  }
  package var runsAtBoot: Bool { schedules.contains(where: \.isAtBoot) }

  package func next(after time: Instant) -> Instant? {
    schedules.compactMap { $0.next(after: time, in: zone) }.min()
  }

  package func times(after start: Instant) -> some Sequence<Instant> {
    sequence(state: start) { last in
      let following: Instant? = next(after: last)
      last = following ?? .latest
      return following
    }
  }
}

extension Timetable: Parsable {
  /// Reads its `description`.
  package init(parsing text: String) throws {
    let words: [Substring] = text.split(separator: " ")
    let written: [Substring] = words.dropLast().joined(separator: " ").split(
      separator: Self.separator)
    try self.init(
      written.map { try Schedule(parsing: String($0)) },
      in: Zone(parsing: String(words.last ?? "")))
  }
}
