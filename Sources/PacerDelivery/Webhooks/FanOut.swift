import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Copies events into the outbox for those who want them. Each subscriber's cursor moves in the
/// same commit, so an event is queued once, however it was written.
struct FanOut: DeadlineJob {
  let name: JobName = Webhooks.job
  let subscribers: [Subscriber]
  let outbox: Outbox

  /// With this many of a subscriber's messages waiting, further events stay behind its cursor.
  private static let fullQueue: Int = 1000

  func nextDue(in db: Transaction) throws -> Instant? {
    try subscribers.contains { try place(of: $0, in: db) != nil } ? db.now : nil
  }

  func settle(limit: Int, subject: SubjectKey?, in db: Transaction) throws -> Int {
    // A cursor cannot move for one subject alone.
    guard subject == nil else { return 0 }
    let ready: [(Subscriber, EventKey)] = try subscribers.compactMap { subscriber in
      try place(of: subscriber, in: db).map { (subscriber, $0) }
    }
    let share: Int = (limit / max(1, ready.count)).clamped(to: 1...Self.fullQueue)
    return try ready.reduce(0) { try $0 + queue(for: $1.0, after: $1.1, limit: share, in: db) }
  }

  /// The subscriber's cursor, if there are events past it and room for them.
  private func place(of subscriber: Subscriber, in db: Transaction) throws -> EventKey? {
    guard let cursor = try db.subscribers.cursor(of: subscriber.route),
      try cursor < db.events.latest()
    else { return nil }
    let isFull: Bool = try db.exists(
      """
      SELECT 1 FROM pacer_outbox WHERE state = 'waiting' AND route = \(subscriber.route)
      LIMIT 1 OFFSET \(Self.fullQueue - 1)
      """)
    return isFull ? nil : cursor
  }

  /// Returns how many events it looked at.
  private func queue(
    for subscriber: Subscriber, after cursor: EventKey, limit: Int, in db: Transaction
  ) throws -> Int {
    let events: [Event] = try db.events.page(after: cursor, matching: Events.Filter(), limit: limit)
    for event in events where subscriber.wants(event.type) {
      let body: JSON = EventBody(
        type: event.type, timestamp: event.dueAt, id: event.id, member: event.member,
        recordedAt: event.at, data: event.data
      ).json
      // It belongs to no subject, so that it is still sent once they are deleted.
      try outbox.queue(
        Message(.event, to: nil, channel: .webhook, address: subscriber.name, values: body), in: db)
    }
    if let last = events.last { try db.subscribers.advance(subscriber.route, to: last.id) }
    return events.count
  }
}

/// An event as a subscriber gets it.
struct EventBody: Record {
  let type: EventType
  let timestamp: Instant
  let id: EventKey
  let member: String?
  let recordedAt: Instant
  let data: JSON
}
