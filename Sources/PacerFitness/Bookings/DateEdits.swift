import PacerSystem
import PacerTime

/// Changes to a coach's single slots and time off. Removals come first, so one edit can move one.
package struct DateEdits: Sendable {
  package var addedSlots: [DatedHours] = []
  package var removedSlots: [DatedHours] = []
  package var addedTimeOff: [DatedHours] = []
  package var removedTimeOff: [DatedHours] = []

  package init() {}

  package var isEmpty: Bool {
    [addedSlots, removedSlots, addedTimeOff, removedTimeOff].allSatisfy(\.isEmpty)
  }

  func apply(
    to availability: inout Availability, in zone: Zone, at now: Instant, limits: BookingSettings
  ) throws {
    availability.singleSlots = try Self.edit(
      availability.singleSlots, of: "single slots", adding: addedSlots, removing: removedSlots,
      most: limits.mostDates)
    availability.timeOff = try Self.edit(
      availability.timeOff, of: "stretches of time off", adding: addedTimeOff,
      removing: removedTimeOff, most: limits.mostDates)
    if let open = addedTimeOff.first(where: { $0.end == nil }) {
      throw Failure.input(
        "the time off at \(open) has no end", remedy: "Give two times, or only the date.")
    }
    for hours in Set(addedSlots + addedTimeOff).sorted(by: { $0.start < $1.start }) {
      let end: Instant = availability.time(of: hours, in: zone).upperBound
      guard end > now else {
        throw Failure.input("\(hours) has passed in \(zone)", remedy: "Give a time that is ahead.")
      }
      guard end <= now + limits.furthestDate else {
        throw Failure.input(
          "\(hours) ends more than \(limits.furthestDate.wholeDays.counting("day")) from now",
          remedy: "Add it nearer the time.")
      }
    }
    for hours in Set(addedSlots).sorted(by: { $0.start < $1.start }) {
      try Self.requireSlot(in: hours, of: availability, in: zone, at: now)
    }
  }

  private static func edit(
    _ list: [DatedHours], of noun: String, adding added: [DatedHours],
    removing removed: [DatedHours], most: Int
  ) throws -> [DatedHours] {
    if let unknown = removed.first(where: { !list.contains($0) }) {
      throw Failure.input(
        "\(unknown) is not among the coach's \(noun)",
        remedy: "Write it as their availability lists it.")
    }
    let edited: Set<DatedHours> = Set(list).subtracting(removed).union(added)
    guard added.isEmpty || edited.count <= most else {
      throw Failure.input("a coach has at most \(most) \(noun)", remedy: "Remove some first.")
    }
    return edited.sorted { ($0.start, $0.description) < ($1.start, $1.description) }
  }

  /// Refuses a single slot that could never be offered.
  private static func requireSlot(
    in hours: DatedHours, of availability: Availability, in zone: Zone, at now: Instant
  ) throws {
    guard hours.isPartOfDay else {
      throw Failure.input(
        "\(hours) is a day or more, too long for a single slot",
        remedy: "Give its time, as in \(hours.start.date) 18:00 or \(hours.start.date) 18:00-20:00."
      )
    }
    let time: Range<Instant> = availability.time(of: hours, in: zone)
    let slots: [Range<Instant>] = time.slots(lasting: availability.slotLength).filter {
      $0.lowerBound > now
    }
    guard !slots.isEmpty else {
      throw Failure.input(
        "\(hours) has no room for a slot of \(availability.slotMinutes) minutes from now on",
        remedy: "Lengthen it, or give a later time.")
    }
    guard !slots.allSatisfy(availability.absences(in: zone).overlap) else {
      throw Failure.input("\(hours) falls in time off", remedy: "Remove the time off first.")
    }
    for other in availability.singleSlots
    where other != hours && availability.time(of: other, in: zone).overlaps(time) {
      throw Failure.input("\(hours) overlaps \(other)", remedy: "Remove one, or join them.")
    }
  }
}
