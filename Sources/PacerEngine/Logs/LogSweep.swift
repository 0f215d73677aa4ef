import PacerStore
import PacerSystem
import PacerTime

/// Removes the log files that are too old, or for which there is no room.
final class LogSweep: Activity {
  let name: JobName = "(logs)"
  var mayStart: Bool = true
  private let logs: JobLogs
  private let store: Store

  private struct Entry: Decodable {
    let run: RunKey
    let attempt: Int
    let job: JobName
    let bytes: Int
  }

  private static let batch: Int = 100

  /// When a log counts as finished once its run has been deleted.
  private static let orphaned: Instant = .init(milliseconds: 0)

  init(of logs: JobLogs, in store: Store) {
    self.logs = logs
    self.store = store
  }

  /// Age is looked at on the hour, so that a busy store has one pass an hour.
  func nextDue(in db: Transaction) throws -> Instant? {
    guard mayStart,
      let oldest: Instant = try db.value("SELECT min(finished_at) FROM pacer_run_logs")
    else { return nil }
    return try oldest == Self.orphaned || excess(in: db) > 0
      ? db.now : (oldest + logs.keptFor).roundedUpToHour
  }

  /// The files go first, so that a crash leaves none without its record.
  func runBatch() throws {
    let entries: [Entry] = try store.read(unwanted)
    for entry in entries {
      do {
        try logs.file(of: entry.job, run: entry.run, attempt: entry.attempt)?.remove()
      } catch  where !error.mayPass {
        store.log.warn("a job's log is left to store-maintenance", ["error": "\(error)"])
      }
    }
    try store.write { db in
      for entry in entries {
        let count: Int = try db.run(
          "DELETE FROM pacer_run_logs WHERE run = \(entry.run) AND attempt = \(entry.attempt)")
        try db.run(
          """
          UPDATE pacer_job_health SET log_bytes = log_bytes - \(count * entry.bytes)
          WHERE job = \(entry.job)
          """)
      }
      // Only a damaged store has a count with no file to answer for it.
      if entries.isEmpty { try recount(in: db) }
    }
  }

  private func excess(in db: Transaction) throws -> Int {
    let used: Int64? = try db.value(
      "SELECT CAST(total(log_bytes) AS INTEGER) FROM pacer_job_health WHERE log_bytes > 0")
    return Int(used ?? 0) - logs.total.bytes
  }

  /// Room is made at the cost of the job that takes the most, so a quiet job keeps its history.
  private func unwanted(in db: Transaction) throws -> [Entry] {
    let old: [Entry] = try db.records(
      """
      SELECT * FROM pacer_run_logs WHERE finished_at <= \(max(Self.orphaned, db.now - logs.keptFor))
      ORDER BY finished_at LIMIT \(Self.batch)
      """)
    var excess: Int = try excess(in: db)
    guard old.isEmpty, excess > 0 else { return old }
    let oldest: [Entry] = try db.records(
      """
      SELECT * FROM pacer_run_logs WHERE job = (
        SELECT job FROM pacer_job_health WHERE log_bytes > 0 ORDER BY log_bytes DESC LIMIT 1)
      ORDER BY finished_at LIMIT \(Self.batch)
      """)
    return oldest.prefix { entry in
      defer { excess -= entry.bytes }
      return excess > 0
    }
  }

  private func recount(in db: Transaction) throws {
    try db.run(
      """
      UPDATE pacer_job_health AS h SET log_bytes = (
        SELECT CAST(total(bytes) AS INTEGER) FROM pacer_run_logs l WHERE l.job = h.job)
      WHERE log_bytes > 0
      """)
  }
}
