import PacerTime

/// A meter that the admin added, which resets at the member's midnight.
extension Person {
  struct PhotoDay {
    let time: Range<Instant>
    var used: Int = 0
    var isWarned: Bool = false
  }

  /// By tier. Nil is unlimited.
  static let photoLimits: [Int?] = [2, 5, 10, nil]

  func photoLimit(at time: Instant) -> Int? {
    Self.photoLimits[tier].map { $0 + extra("photos", at: time) }
  }

  mutating func takePhoto(key: String, at now: Instant) throws {
    guard quota.receipts.insert(key).inserted else { return }
    let day: PhotoDay = photoDays.first { $0.time.upperBound > now } ?? photoDay(around: now)
    guard day.used < photoLimit(at: now) ?? .max else {
      throw Refused("quota_exceeded", of: "photos", until: day.time.upperBound)
    }
    showLife(at: now)
    countPhotos(1, at: max(now, day.time.lowerBound), asOf: now)
  }

  mutating func recordPhotos(_ amount: Int, key: String, at time: Instant, asOf: Instant) {
    guard quota.receipts.insert(key).inserted else { return }
    showLife(at: time)
    countPhotos(amount, at: time, asOf: asOf)
  }

  mutating func resetPhotos(at time: Instant) {
    emit("meter.reset", photoDays.first { $0.time.upperBound == time }?.used ?? 0, at: time)
  }

  private mutating func countPhotos(_ amount: Int, at time: Instant, asOf: Instant) {
    var day: PhotoDay = photoDays.first { $0.time.contains(time) } ?? photoDay(around: time)
    let end: Instant = day.time.upperBound
    if day.used == 0 { due[.photoReset(end)] = end }
    day.used += amount
    if !day.isWarned, due[.photoReset(end)] != nil, end > asOf, let limit = photoLimit(at: asOf),
      day.used * 5 >= limit * 4
    {
      day.isWarned = true
      emit("quota.warning", "photos", day.used, limit, at: asOf)
      tell(Notice(kind: "quota-warning", expiresAt: end) { $0.photoLimit(at: .earliest) == limit })
    }
    photoDays = (photoDays.filter { $0.time != day.time } + [day])
      .sorted { $0.time.lowerBound < $1.time.lowerBound }
  }

  /// It lasts 20 hours at least, so travel earns no second reset, and overlaps no other.
  private func photoDay(around time: Instant) -> PhotoDay {
    var number: Int = Almanac.day(of: time, in: zone)
    let start: Instant = max(
      Almanac.start(ofDay: number, in: zone),
      photoDays.last { $0.time.upperBound <= time }?.time.upperBound ?? .earliest)
    var end: Instant = start
    while end <= time || end < start + .hours(20) {
      number += 1
      end = Almanac.start(ofDay: number, in: zone)
    }
    let next: Instant? = photoDays.first { $0.time.lowerBound > time }?.time.lowerBound
    return PhotoDay(time: start..<min(end, next ?? end))
  }
}
