import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// What a simulation did, added up as it went.
struct Forecast {
  struct Minute: Record {
    let at: Instant
    let total: Int
    let jobs: [String: Int]
  }

  let start: Instant
  let end: Instant
  private(set) var days: [CivilDate: [String: Int]] = [:]
  var events: [String: Int] = [:]
  var messages: [String: Int] = [:]
  private var minutes: [Instant: [String: Int]] = [:]

  private static let busiestCount: Int = 5

  init(from start: Instant, until end: Instant) {
    self.start = start
    self.end = end
  }

  mutating func add(_ count: Int, of work: String, at time: Instant) {
    let minute: Int64 = Span.minutes(1).milliseconds
    days[Zone.utc.date(at: time), default: [:]][work, default: 0] += count
    minutes[Instant(milliseconds: time.milliseconds / minute * minute), default: [:]][
      work, default: 0] += count
    // A year has half a million minutes, so keep only the busiest and the one still being counted.
    if minutes.count > 1000 {
      let kept = Set<Instant>(busiest.map(\.at))
      minutes = minutes.filter { kept.contains($0.key) || time - $0.key < .minutes(1) }
    }
  }

  var jobs: [String: Int] { days.values.reduce([:]) { $0.merging($1, uniquingKeysWith: +) } }

  var busiest: [Minute] {
    let all: [Minute] = minutes.map { Minute(at: $0, total: $1.total, jobs: $1) }
    return Array(all.sorted { ($1.total, $0.at) < ($0.total, $1.at) }.prefix(Self.busiestCount))
  }

  var json: JSON {
    [
      "from": start, "until": end, "jobs": jobs.json, "messages": messages.json,
      "events": events.json,
      "days": days.sorted { $0.key < $1.key }.map {
        ["date": $0, "total": $1.total, "jobs": $1.json] as JSON
      },
      "busiest_minutes": busiest,
    ]
  }

  /// Only what differs, each as this forecast's count less that of `today`.
  func difference(from today: Forecast) -> JSON {
    [
      "jobs": jobs.less(today.jobs).json, "messages": messages.less(today.messages).json,
      "events": events.less(today.events).json,
    ]
  }
}

extension [String: Int] {
  var total: Int { values.reduce(0, +) }

  func less(_ other: Self) -> Self {
    merging(other.mapValues(-), uniquingKeysWith: +).filter { $0.value != 0 }
  }
}

extension Dictionary where Key: Name, Value == Int {
  var byName: [String: Int] { [String: Int](map { ($0.rawValue, $1) }, uniquingKeysWith: +) }
}
