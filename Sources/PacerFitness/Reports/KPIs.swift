import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// How the app did in the seven days up to and including one instant.
struct KPIs {
  private let db: Transaction
  private let start: Instant
  private let end: Instant
  /// No event up to this one is of the week.
  private let earlier: EventKey

  init(upTo end: Instant, in db: Transaction) throws {
    self.db = db
    self.start = end - .days(7)
    self.end = end
    // The margin allows for a clock that has stepped back, and left the events out of order.
    earlier = try db.events.last(recordedBy: start - .days(7))
  }

  /// A rate or an average with nothing to go on is null.
  func figures() throws -> JSON {
    var counts: [String: Int] = [:]
    // GROUP BY would sort them all in memory.
    try db.each("SELECT type FROM pacer_events WHERE id > \(earlier) AND \(inWeek("due_at"))") {
      counts[try $0[0], default: 0] += 1
    }
    func count(_ type: String) -> Int { counts[type] ?? 0 }
    let (sent, dead): (Int, Int) = (count("message.sent"), count("message.dead"))
    let requests: Int = count("password.reset_requested")
    let resets: [Span] = try resetTimes()
    return [
      "from": start, "to": end,
      "active_members": try db.count(
        "SELECT count(*) FROM pacer_members WHERE status = 'active' AND last_active_at > \(start)"),
      "first_sign_ins": try db.count(
        "SELECT count(*) FROM pacer_accounts WHERE \(inWeek("first_sign_in_at"))"),
      "resets_requested": requests, "resets_completed": resets.count,
      "reset_percent": percent(resets.count, of: requests),
      "reset_median_seconds": Self.median(of: resets)?.wholeSeconds,
      "lockouts": count("account.locked"),
      "messages_sent": sent, "messages_dead": dead,
      // Rounded down, so that 100 means that nothing was lost.
      "delivery_percent": sent + dead > 0 ? sent * 100 / (sent + dead) : nil,
      "adherence_percent": try adherence(),
      "bookings_requested": count("booking.requested"),
      "bookings_approved": count("booking.approved"),
      "bookings_completed": count("booking.completed"),
      "bookings_cancelled": count("booking.cancelled"),
      "bookings_rejected": count("booking.rejected"), "bookings_expired": count("booking.expired"),
      "ratings": count("rating.submitted"), "average_stars": try averageStars(),
      "upgrades": count("subscription.upgraded"),
    ]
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

  /// Of the plans that ended in the week. One member's extra workouts make up for nobody else's.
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
