import PacerStore
import PacerSystem
import PacerTime

/// When a coach takes calls, on their own calendar and clock.
struct Availability: Record {
  var hours: WeeklyHours = .off
  var slotMinutes: Int = 30
  var capacity: Int = 1
  var singleSlots: [DatedHours] = []
  var timeOff: [DatedHours] = []

  var slotLength: Span { .minutes(slotMinutes) }

  func time(of hours: DatedHours, in zone: Zone) -> Range<Instant> {
    hours.time(in: zone, orLasting: slotLength)
  }

  func absences(in zone: Zone) -> Stretches { Stretches(timeOff.map { time(of: $0, in: zone) }) }

  func withoutPast(at now: Instant, in zone: Zone) -> Availability {
    var kept: Availability = self
    kept.singleSlots.removeAll { time(of: $0, in: zone).upperBound <= now }
    kept.timeOff.removeAll { time(of: $0, in: zone).upperBound <= now }
    return kept
  }

  /// The slots from `now` to the end of the last day ahead, earliest first. None overlaps another,
  /// time off, or a `booked` one of other times. A single slot displaces weekly ones.
  func slots(after now: Instant, daysAhead: Int, in zone: Zone, booked: Set<Range<Instant>>)
    -> [Range<Instant>]
  {
    let today: CivilDate = zone.date(at: now)
    let horizon: Instant = zone.endOfDay(today.adding(days: daysAhead))
    let (away, taken): (Stretches, Stretches) = (absences(in: zone), Stretches(Array(booked)))
    func isOffered(_ slot: Range<Instant>) -> Bool {
      slot.lowerBound > now && slot.lowerBound < horizon && !away.overlap(slot)
        && (booked.contains(slot) || !taken.overlap(slot))
    }
    var singles: [Range<Instant>] = []
    // Longer slots can make two overlap that did not when they were added.
    for slot in singleSlots.flatMap({ time(of: $0, in: zone).slots(lasting: slotLength) })
    where isOffered(slot) && singles.last?.upperBound ?? .earliest <= slot.lowerBound {
      singles.append(slot)
    }
    let displaced = Stretches(singles)
    // Yesterday's hours may run into today.
    let weekly: [Range<Instant>] = (-1...daysAhead).flatMap {
      hours.slots(on: today.adding(days: $0), in: zone, lasting: slotLength)
    }
    return (weekly.filter { isOffered($0) && !displaced.overlap($0) } + singles).sorted {
      $0.lowerBound < $1.lowerBound
    }
  }
}

extension Availability {
  init(row: Row) throws {
    let minutes: Int = try row["slot_minutes"]
    self.init(
      hours: try row["hours"], slotMinutes: minutes.clamped(to: Slots.minutes),
      capacity: try row["capacity"], singleSlots: try [DatedHours](json: row["single_slots"]),
      timeOff: try [DatedHours](json: row["time_off"]))
  }
}
