import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// Prints the store's new events as they come, under a heading for each day.
struct Timeline {
  private let runtime: Runtime
  private let asJSON: Bool
  private var cursor: EventKey?
  private var day: CivilDate?

  /// These would crowd the timeline, or only repeat the story's own lines.
  private static let routine: Set<EventType> = [
    "account.deleted", "booking.requested", "nutrition.generated", "password.reset_requested",
    "slots.added",
    "subscription.upgraded", "summary.created",
  ]

  init(runtime: Runtime, asJSON: Bool) {
    self.runtime = runtime
    self.asJSON = asJSON
  }

  func say(_ text: String) throws { if !asJSON { try Output.line(text) } }

  /// A line without a job is something that a person did.
  mutating func add(_ time: Instant, _ job: JobName?, _ text: String) throws {
    let civil: CivilTime = Zone.utc.civilTime(at: time)
    if civil.date != day { try say("\n\(civil.date.weekday.name) \(civil.date)") }
    day = civil.date
    let clock: String = [civil.time.hour, civil.time.minute, civil.time.second]
      .map { $0.padded(to: 2) }.joined(separator: ":")
    try say("  \(clock)  \((job?.rawValue ?? "").filled(to: 20))  \(text)")
  }

  mutating func catchUp() throws {
    let (events, latest): ([Event], EventKey) = try runtime.store.read {
      (try $0.events.page(after: cursor, matching: .init(), limit: .max), try $0.events.latest())
    }
    cursor = latest
    for event in events {
      if asJSON { try Output.line(event.json.text) }
      guard !Self.routine.contains(event.type) else { continue }
      let rule: JobName? = runtime.catalog.rules.first { $0.event == event.type }?.job
      try add(event.at, rule ?? runtime.fitness.features.event(event.type)?.job, describe(event))
    }
  }

  private func describe(_ event: Event) throws -> String {
    let member: Member? = try runtime.read { scope in
      try event.member.flatMap { try scope.members.find(MemberID(rawValue: $0)) }
    }
    let features: FeatureSet = runtime.fitness.features
    let zone: Zone = member?.zone ?? .utc
    let isDeadline: Bool = ![nil, Delivery.job].contains(features.event(event.type)?.job)
    let there: String =
      isDeadline
      ? ", at \(zone.civilTime(at: event.dueAt).time) in \(Files.name(of: zone.name))" : ""
    let attempts: Int = event.data["attempts"].int ?? 1
    return (member.map { "\($0.name ?? $0.id.rawValue)\(there): " } ?? "")
      + EventWords(of: features, in: zone).sentence(for: event)
      + (attempts > 1 ? " It went on attempt \(attempts)." : "")
  }
}
