import PacerSystem

/// A time zone from the system's database, such as `Africa/Cairo`. Zones are equal by name.
package struct Zone: Hashable, Sendable {
  package static let utc: Zone = .init(name: "UTC", rules: ZoneRules(initialOffset: 0))

  package let name: String
  let rules: ZoneRules

  /// How far the zone's clocks are ahead of UTC.
  package func offset(at instant: Instant) -> Span {
    .seconds(rules.period(at: instant.seconds).offset)
  }

  package func civilTime(at instant: Instant) -> CivilTime {
    CivilTime(seconds: wallSeconds(at: instant))
  }

  package func date(at instant: Instant) -> CivilDate { civilTime(at: instant).date }

  /// A time that a clock change repeats gives its first pass; one it skips, the end of the gap.
  package func instant(of time: CivilTime) -> Instant {
    Instant(seconds: rules.firstSecond(reaching: time.seconds))
  }

  package func startOfDay(_ date: CivilDate) -> Instant {
    instant(of: CivilTime(date: date, time: .midnight))
  }

  /// As in `2027-02-01 02:00 Africa/Cairo`.
  package func describe(_ instant: Instant) -> String {
    let local: CivilTime = civilTime(at: instant)
    return "\(local.date) \(local.time.withoutSeconds) \(name)"
  }

  func wallSeconds(at instant: Instant) -> Int {
    instant.seconds + rules.period(at: instant.seconds).offset
  }

  package static func == (left: Zone, right: Zone) -> Bool { left.name == right.name }

  package func hash(into hasher: inout Hasher) { hasher.combine(name) }
}

extension Zone: JSONText {
  /// Case does not matter, and a space may stand for an underscore.
  package init(parsing text: String) throws {
    self = text == "UTC" ? .utc : try ZoneDatabase.zone(named: text)
  }

  package var description: String { name }

  package static var schema: Schema { .string(example: "UTC") }
}
