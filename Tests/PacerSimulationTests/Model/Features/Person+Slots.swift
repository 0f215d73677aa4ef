import PacerMembers
import PacerTime

/// A coach's side of bookings.
extension Person {
  /// One stretch of minutes, on some weekdays. It may run into the next day.
  struct Hours: CustomStringConvertible {
    let weekdays: [Int]
    let minutes: Range<Int>
    let slotMinutes: Int
    let capacity: Int
    /// A day to take off, besides those taken before.
    var dayOff: Int?

    var description: String {
      let times: String = [minutes.lowerBound, (minutes.upperBound - 1) % 1440 + 1]
        .map(Almanac.text(ofMinute:))
        .joined(separator: "-")
      let days: [String] = weekdays.map { "\(Almanac.weekdays[$0]) \(times)" }
      return days.isEmpty ? "off" : days.joined(separator: ", ")
    }

    /// They fill the real time between the two ends, whatever the clocks do meanwhile.
    func slots(onDay day: Int, in zone: Zone) -> [Range<Instant>] {
      guard weekdays.contains(Almanac.weekday(ofDay: day)) else { return [] }
      let end: Instant = Almanac.time(minutes.upperBound, onDay: day, in: zone)
      let length: Span = .minutes(slotMinutes)
      return sequence(first: Almanac.time(minutes.lowerBound, onDay: day, in: zone)) { $0 + length }
        .prefix { $0 + length <= end }.map { $0..<($0 + length) }
    }
  }

  struct Diary {
    var hours: Hours
    var daysOff: Set<Int> = []
    var offered: Set<Range<Instant>> = []
    /// Kept only for their bookings.
    var closed: Set<Range<Instant>> = []
    /// A slot for each place that is taken. The studio fills this in.
    var booked: [Range<Instant>] = []
  }

  mutating func set(_ hours: Hours, at now: Instant) {
    if diary == nil { diary = Diary(hours: hours) }
    diary?.hours = hours
    if let day = hours.dayOff { diary?.daysOff.insert(day) }
    layOutSlots(at: now)
  }

  mutating func extendSlots(at time: Instant, now: Instant) {
    let added: Int = layOutSlots(at: now)
    if added > 0 { emit("slots.added", added, at: time) }
  }

  /// Returns how many are new.
  @discardableResult
  mutating func layOutSlots(at now: Instant) -> Int {
    guard let old = diary else { return 0 }
    let today: Int = Almanac.day(of: now, in: zone)
    let booked = Set<Range<Instant>>(old.booked)
    let daysOff: Set<Int> = old.daysOff.filter { Almanac.start(ofDay: $0 + 1, in: zone) > now }
    let away: [Range<Instant>] = daysOff.map {
      Almanac.start(ofDay: $0, in: zone)..<Almanac.start(ofDay: $0 + 1, in: zone)
    }
    let horizon: Instant = Almanac.start(ofDay: today + 29, in: zone)
    diary?.daysOff = daysOff
    let offered = Set<Range<Instant>>(
      (today - 1...today + 28).flatMap { old.hours.slots(onDay: $0, in: zone) }.filter { slot in
        !isDeleted && slot.lowerBound > now && slot.lowerBound < horizon
          && !away.contains(where: slot.overlaps)
          && !booked.contains { $0 != slot && $0.overlaps(slot) }
      })
    diary?.offered = offered
    diary?.closed = booked.subtracting(offered)
    // Clocks that go back across midnight show a day again after the next one has begun.
    let midnights: [Instant] = [1, 2].map { Almanac.start(ofDay: today + $0, in: zone) }
    due[.slots] = isDeleted ? nil : midnights.first { $0 > now }
    return offered.subtracting(old.offered).subtracting(old.closed).count
  }

  func requireFree(_ slot: Range<Instant>, at now: Instant) throws {
    guard !isDeleted, let diary, diary.offered.contains(slot), slot.lowerBound > now else {
      throw Refused("slot_not_offered")
    }
    guard diary.booked.count(where: { $0 == slot }) < diary.hours.capacity else {
      throw Refused("slot_full")
    }
  }
}
