import PacerDelivery
import PacerEngine
import PacerStore
import PacerTime

/// Deletes history that has been kept for long enough.
struct Retention: DeadlineJob {
  let name: JobName = "retention"
  private let histories: [any History]

  init(_ keep: RetentionSettings, subscribers: [Route]) {
    histories = [
      EventHistory(period: keep.events, subscribers: subscribers),
      RejectedRows(period: keep.rejectedRows),
      // Its own runs go with the others, or each pass would be the cause of another.
      DatedRows("pacer_runs", "finished_at", keep.runs, dueIf: "job != 'retention'"),
      DatedRows("pacer_outbox", "finished_at", keep.outbox),
      DatedRows("pacer_receipts", "at", keep.receipts),
      DatedRows("pacer_sign_ins", "at", keep.signIns),
      DatedRows("pacer_usage_receipts", "at", keep.messages),
      DatedRows("pacer_chats", "last_message_at", keep.messages, only: "silent_at IS NULL"),
      DatedRows("pacer_activity_log", "at", keep.activity),
      DatedRows("pacer_audit", "at", keep.audit),
      DatedRows("pacer_ratings", "at", keep.ratings),
      DatedRows(
        "pacer_rating_prompts", "prompted_at", keep.ratings,
        only: """
          lapses_at IS NULL AND NOT EXISTS (SELECT 1 FROM pacer_ratings WHERE prompt = d.key)
          """),
    ]
  }

  /// On the hour, so that a busy store has one pass an hour and not one for each old row.
  func nextDue(in db: Transaction) throws -> Instant? {
    let ends: [Instant] = try histories.compactMap { history in
      try history.oldest(in: db).map { $0 + history.period }
    }
    let hour: Int64 = Span.hours(1).milliseconds
    return ends.min().map { Instant(milliseconds: ($0.milliseconds + hour - 1) / hour * hour) }
  }

  func settle(limit: Int, member: MemberKey?, in db: Transaction) throws -> Int {
    // Age alone decides, so there is nothing to do for one member.
    guard member == nil else { return 0 }
    var count: Int = 0
    for history in histories where count < limit {
      count += try history.delete(upTo: db.now - history.period, limit: limit - count, in: db)
    }
    return count
  }
}

private protocol History: Sendable {
  var period: Span { get }

  func oldest(in db: Transaction) throws -> Instant?
  func delete(upTo time: Instant, limit: Int, in db: Transaction) throws -> Int
}

/// A table with an index on its time.
private struct DatedRows: History {
  let period: Span
  private let table: SQL
  private let time: SQL
  private let rows: SQL
  private let cause: SQL

  init(_ table: SQL, _ time: SQL, _ period: Span, only: SQL = "1", dueIf cause: SQL = "1") {
    self.table = table
    self.time = time
    self.period = period
    self.cause = cause
    rows = "FROM \(table) d WHERE \(time) IS NOT NULL AND \(only)"
  }

  func oldest(in db: Transaction) throws -> Instant? {
    try db.value("SELECT \(time) \(rows) AND \(cause) ORDER BY \(time) LIMIT 1")
  }

  func delete(upTo end: Instant, limit: Int, in db: Transaction) throws -> Int {
    try db.run(
      """
      DELETE FROM \(table) WHERE rowid IN (
        SELECT d.rowid \(rows) AND \(time) <= \(end) ORDER BY \(time) LIMIT \(limit))
      """)
  }
}

/// Events are in order of time already, and one more index would slow every batch.
private struct EventHistory: History {
  let period: Span
  /// Those in the settings. One that was taken out must not keep events for ever.
  let subscribers: [Route]

  private var handedOver: SQL {
    """
    SELECT id, at FROM pacer_events WHERE id <= (
      SELECT coalesce(min(last_event), \(Int.max)) FROM pacer_subscribers
      WHERE route IN \(list: subscribers))
    ORDER BY id
    """
  }

  func oldest(in db: Transaction) throws -> Instant? {
    try db.value("SELECT at FROM (\(handedOver) LIMIT 1)")
  }

  func delete(upTo end: Instant, limit: Int, in db: Transaction) throws -> Int {
    try db.run(
      """
      DELETE FROM pacer_events
      WHERE id IN (SELECT id FROM (\(handedOver) LIMIT \(limit)) WHERE at <= \(end))
      """)
  }
}

private struct RejectedRows: History {
  let period: Span

  func oldest(in db: Transaction) throws -> Instant? {
    try db.value("SELECT min(rejected_at) FROM pacer_arrivals WHERE rejected_at IS NOT NULL")
  }

  func delete(upTo end: Instant, limit: Int, in db: Transaction) throws -> Int {
    let rows: [(Int, String, Int)] = try db.all(
      """
      DELETE FROM pacer_arrivals WHERE id IN (
        SELECT id FROM pacer_arrivals WHERE rejected_at <= \(end)
        ORDER BY rejected_at LIMIT \(limit))
      RETURNING id, inbox, entry
      """)
    for table in rows.isEmpty ? [] : try OwnTable.all(in: db) {
      for (_, inbox, entry) in rows where table.name == OwnTable.inboxPrefix + inbox {
        try db.run("DELETE FROM \(table.sql) WHERE entry = \(entry)")
      }
    }
    return rows.count
  }
}
