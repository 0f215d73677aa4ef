import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Takes a rehearsal from deadline to deadline, and keeps count.
struct Simulation {
  let end: Instant
  let member: MemberKey?
  let signals: Signals
  var outage: Outage?
  /// Given each event, in order, if set.
  var onEvent: ((Event) throws -> Void)?

  private static let pageSize: Int = 1000

  func run(_ rehearsal: Rehearsal) throws -> Forecast {
    let store: Store = rehearsal.runtime.store
    let scheduler: Scheduler = try rehearsal.runtime.scheduler()
    let start: Instant = try store.read(\.now)
    var cursor: EventKey = try store.read { try $0.events.latest() }
    var forecast = Forecast(from: start, until: end)
    var meter: WorkMeter = try store.read { try WorkMeter(of: scheduler, in: $0) }
    var shownDay: CivilDate?
    defer { Output.progress("") }

    // Counted at each stop, since retention deletes old runs and events in the copy too.
    func count(at now: Instant) throws {
      try signals.checkStop()
      try store.read { db in
        for (job, count) in rehearsal.amounts(of: try meter.take(in: db)) where member == nil {
          forecast.add(count, of: job, at: now)
        }
        forecast.events.merge(
          try db.events.counts(after: cursor, of: member).byName, uniquingKeysWith: +)
        try passOnEvents(after: cursor, in: db)
        cursor = try db.events.latest()
      }
      if case let day = Zone.utc.date(at: now), day != shownDay {
        shownDay = day
        Output.progress("Simulating \(day), until \(Zone.utc.date(at: end))")
      }
    }

    if let outage {
      if outage.start > start {
        try scheduler.travel(to: outage.start - .milliseconds(1), afterEachStop: count)
      }
      try store.moveClock(to: outage.end)
    }
    try scheduler.travel(to: end, afterEachStop: count)
    forecast.messages = rehearsal.provider.counts
    return forecast
  }

  private func passOnEvents(after start: EventKey, in db: Transaction) throws {
    guard let onEvent else { return }
    var cursor: EventKey = start
    while case let page = try db.events.page(
      after: cursor, matching: .init(subject: member), limit: Self.pageSize),
      let last = page.last?.id
    {
      try page.forEach(onEvent)
      cursor = last
    }
  }
}

/// A time in which nothing runs: `FROM..TO`.
struct Outage: Parsable {
  let start: Instant
  let end: Instant

  init(parsing text: String) throws {
    let ends: [Substring] = text.split(separator: "..")
    guard ends.count == 2 else {
      throw Failure.input(
        "\(text.quoted) is not two times", remedy: "Write it like 2027-02-01..2027-02-03.")
    }
    (start, end) = (try Instant(parsing: String(ends[0])), try Instant(parsing: String(ends[1])))
    guard start < end else {
      throw Failure.input("it ends before it starts", remedy: "Swap the times.")
    }
  }
}
