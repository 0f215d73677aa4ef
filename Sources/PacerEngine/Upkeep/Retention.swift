import PacerStore
import PacerSystem
import PacerTime

/// How long one kind of history is kept, as a key of `[Retention]`.
package struct RetentionPolicy: Sendable {
  private let key: String
  private let usual: Span
  private let least: Span
  private let history: @Sendable (Span) -> any History

  private init(
    _ key: String, days: Int, atLeast least: Int = 1,
    history: @escaping @Sendable (Span) -> any History
  ) {
    self.key = key
    usual = .days(days)
    self.least = .days(least)
    self.history = history
  }

  /// For a table with an index on `time`. `only` is a condition on its row `d`.
  package init(
    _ key: String, days: Int, atLeast least: Int = 1, table: SQL, by time: SQL, only: SQL = "1"
  ) {
    self.init(key, days: days, atLeast: least) { DatedRows(table, time, $0, only: only) }
  }

  /// The engine's own. `lastEvent` selects the newest event that its readers are done with.
  package static func engine(lastEvent: SQL) -> [RetentionPolicy] {
    [
      RetentionPolicy("Events", days: 397, atLeast: 62) {
        EventHistory(period: $0, lastEvent: lastEvent)
      },
      RetentionPolicy("RejectedRows", days: 30) { RejectedRows(period: $0) },
      // This job's own runs are deleted too, but never make it due. Otherwise each pass would leave
      // a run that later calls for another pass.
      RetentionPolicy("Runs", days: 30) {
        DatedRows("pacer_runs", "finished_at", $0, dueIf: "job != 'retention'")
      },
      .formerValues,
      RetentionPolicy("Audit", days: 1096, table: "pacer_audit", by: "at"),
    ]
  }

  fileprivate func history(under section: SettingsSection) throws -> any History {
    history(try section.value(key, default: usual, in: least...(.days(36_500))))
  }
}

/// Deletes history that has been kept for long enough.
package struct RetentionJob: DeadlineJob {
  package let name: JobName = "retention"
  private let histories: [any History]

  package init(_ policies: [RetentionPolicy], settings: Settings) throws {
    histories = try policies.map { try $0.history(under: settings.section("Retention")) }
  }

  package var eventsKeptFor: Span { histories.first { $0 is EventHistory }?.period ?? .zero }

  /// On the hour, so that a busy store has one pass an hour and not one for each old row.
  package func nextDue(in db: Transaction) throws -> Instant? {
    let ends: [Instant] = try histories.compactMap { history in
      try history.oldest(in: db).map { $0 + history.period }
    }
    return ends.min()?.roundedUpToHour
  }

  package func settle(limit: Int, subject: SubjectKey?, in db: Transaction) throws -> Int {
    // Age alone decides, so there is nothing to do for one subject.
    guard subject == nil else { return 0 }
    var count: Int = 0
    for history in histories where count < limit {
      count += try history.delete(upTo: db.now - history.period, limit: limit - count, in: db)
    }
    return count
  }
}

extension Instant {
  var roundedUpToHour: Instant {
    let hour: Int64 = Span.hours(1).milliseconds
    return Instant(milliseconds: (milliseconds + hour - 1) / hour * hour)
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
  let lastEvent: SQL

  private var handedOver: SQL {
    "SELECT id, at FROM pacer_events WHERE id <= (\(lastEvent)) ORDER BY id"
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
    let rows: [(String, Int)] = try db.all(
      """
      DELETE FROM pacer_arrivals WHERE id IN (
        SELECT id FROM pacer_arrivals WHERE rejected_at <= \(end)
        ORDER BY rejected_at LIMIT \(limit))
      RETURNING inbox, entry
      """)
    for table in rows.isEmpty ? [] : try OwnTable.all(in: db) {
      for (inbox, entry) in rows where table.name == OwnTable.inboxPrefix + inbox {
        try db.run("DELETE FROM \(table.sql) WHERE entry = \(entry)")
      }
    }
    return rows.count
  }
}
