import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// A rate or an average with nothing to go on is nil.
struct WeeklyFigures: Record {
  let from: Instant
  let to: Instant
  let activeMembers: Int
  let firstSignIns: Int
  let resetsRequested: Int
  let resetsCompleted: Int
  let resetPercent: Int?
  let resetMedianSeconds: Int?
  let lockouts: Int
  let messagesSent: Int
  let messagesDead: Int
  let deliveryPercent: Int?
  let adherencePercent: Int?
  let bookingsRequested: Int
  let bookingsApproved: Int
  let bookingsCompleted: Int
  let bookingsCancelled: Int
  let bookingsRejected: Int
  let bookingsExpired: Int
  let ratings: Int
  let averageStars: Double?
  let upgrades: Int
}

/// How the app did in the seven days up to and including one instant.
struct KPIs {
  private let db: Transaction
  private let start: Instant
  private let end: Instant
  /// Events up to this one are too old for the week, so the queries skip them by id.
  private let earlier: EventKey

  init(upTo end: Instant, in db: Transaction) throws {
    self.db = db
    self.start = end - .days(7)
    self.end = end
    // The margin allows for a clock that has stepped back, and left the events out of order.
    earlier = try db.events.last(recordedBy: start - .days(7))
  }

  func figures() throws -> WeeklyFigures {
    var counts: [String: Int] = [:]
    // GROUP BY would sort them all in memory.
    try db.each("SELECT type FROM pacer_events WHERE id > \(earlier) AND \(inWeek("due_at"))") {
      counts[try $0[0], default: 0] += 1
    }
    func count(_ type: String) -> Int { counts[type] ?? 0 }
    let (sent, dead): (Int, Int) = (count("message.sent"), count("message.dead"))
    let requests: Int = count("password.reset_requested")
    let resets: [Span] = try resetTimes()
    return WeeklyFigures(
      from: start, to: end,
      activeMembers: try db.count(
        "SELECT count(*) FROM pacer_members WHERE status = 'active' AND last_active_at > \(start)"),
      firstSignIns: try db.count(
        "SELECT count(*) FROM pacer_accounts WHERE \(inWeek("first_sign_in_at"))"),
      resetsRequested: requests, resetsCompleted: resets.count,
      resetPercent: percent(resets.count, of: requests),
      resetMedianSeconds: Self.median(of: resets)?.wholeSeconds,
      lockouts: count("account.locked"),
      messagesSent: sent, messagesDead: dead,
      // Rounded down, so that 100 means that nothing was lost.
      deliveryPercent: sent + dead > 0 ? sent * 100 / (sent + dead) : nil,
      adherencePercent: try adherence(),
      bookingsRequested: count("booking.requested"),
      bookingsApproved: count("booking.approved"),
      bookingsCompleted: count("booking.completed"),
      bookingsCancelled: count("booking.cancelled"),
      bookingsRejected: count("booking.rejected"), bookingsExpired: count("booking.expired"),
      ratings: count("rating.submitted"), averageStars: try averageStars(),
      upgrades: count("subscription.upgraded"))
  }

  /// From the request to the new password, for the week's resets. Shortest first.
  private func resetTimes() throws -> [Span] {
    try db.all(
      """
      SELECT taken FROM (
        SELECT done.due_at - (
          SELECT max(asked.due_at) FROM pacer_events asked
          WHERE asked.member = done.member AND asked.id < done.id
            AND asked.type = 'password.reset_requested' AND asked.due_at > \(start)) AS taken
        FROM pacer_events done
        WHERE done.id > \(earlier) AND done.type = 'password.changed'
          AND \(inWeek("done.due_at"))
          AND json_extract(done.data, '$.by') = \(Token.Purpose.reset))
      WHERE taken IS NOT NULL ORDER BY taken
      """)
  }

  /// The share of planned workouts that were logged, over the plans that ended in the week. Each
  /// plan's count is capped, so that one member's extra workouts do not hide another's missed ones.
  private func adherence() throws -> Int? {
    let sums: (Int?, Int?)? = try db.first(
      """
      SELECT sum(min(json_extract(data, '$.logged'), json_extract(data, '$.planned'))),
        sum(json_extract(data, '$.planned'))
      FROM pacer_events WHERE id > \(earlier) AND type = 'plan.refreshed' AND \(inWeek("due_at"))
      """)
    return percent(sums?.0 ?? 0, of: sums?.1 ?? 0)
  }

  private func averageStars() throws -> Double? {
    try db.value(
      "SELECT round(avg(stars), 1) FROM pacer_ratings WHERE \(inWeek("at")) HAVING count(*) > 0")
  }

  private func inWeek(_ column: SQL) -> SQL { "\(column) > \(start) AND \(column) <= \(end)" }

  private static func median(of sorted: [Span]) -> Span? {
    guard !sorted.isEmpty else { return nil }
    let middles: Span = sorted[(sorted.count - 1) / 2] + sorted[sorted.count / 2]
    return Span(milliseconds: middles.milliseconds / 2)
  }
}
