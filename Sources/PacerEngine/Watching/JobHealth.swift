import PacerStore
import PacerSystem
import PacerTime

/// Each job's last success, and the troubles that it has had since.
package struct JobHealth {
  struct Standing: Decodable {
    let job: JobName
    let succeededAt: Instant?
    /// In milliseconds.
    let took: Int?
    let watchedSince: Instant?
    let recoveredAt: Instant?
  }

  package struct OpenTrouble: Decodable {
    package let job: JobName
    package let trouble: Trouble
    package let run: RunKey?
    package let toldAt: Instant
  }

  fileprivate let db: Transaction

  /// A damaged row is left out here and below, so that it stops no run.
  func standing(of job: JobName) throws -> Standing? {
    try db.first("SELECT * FROM pacer_job_health WHERE job = \(job)") {
      try? $0.decode() as Standing
    } ?? nil
  }

  func all() throws -> [JobName: Standing] {
    let rows: [Standing?] = try db.all("SELECT * FROM pacer_job_health") {
      try? $0.decode() as Standing
    }
    return Dictionary(rows.compactMap { $0 }.map { ($0.job, $0) }) { first, _ in first }
  }

  /// Those that still last: not those of a job that has succeeded, with the word yet to go out.
  package func troubles() throws -> [OpenTrouble] {
    try rows(
      where: "job NOT IN (SELECT job FROM pacer_job_health WHERE recovers_at IS NOT NULL)")
  }

  /// Those whose end has not been told.
  func troubles(of job: JobName) throws -> [OpenTrouble] { try rows(where: "job = \(job)") }

  func jobs(toldOf trouble: Trouble) throws -> Set<JobName> {
    Set(try rows(where: "trouble = \(trouble)").map(\.job))
  }

  func recoveries() throws -> [(job: JobName, at: Instant)] {
    try db.all("SELECT job, recovers_at FROM pacer_job_health WHERE recovers_at IS NOT NULL")
  }

  func noteEnd(of job: JobName, startedAt: Instant, hasSucceeded: Bool) throws {
    try db.run(
      """
      INSERT INTO pacer_job_health (job, succeeded_at, took)
      VALUES (\(job), \(hasSucceeded ? db.now : nil), \(max(.zero, db.now - startedAt)))
      ON CONFLICT DO UPDATE
      SET succeeded_at = coalesce(excluded.succeeded_at, succeeded_at), took = excluded.took
      """)
  }

  func beginWatching(_ job: JobName) throws {
    try db.run(
      """
      INSERT INTO pacer_job_health (job, watched_since) VALUES (\(job), \(db.now))
      ON CONFLICT DO UPDATE SET watched_since = excluded.watched_since
      """)
  }

  func open(_ trouble: Trouble, of job: JobName, run: RunKey?) throws {
    try db.run("REPLACE INTO pacer_job_troubles VALUES (\(job), \(trouble), \(run), \(db.now))")
  }

  /// Nil calls it off.
  func planRecovery(of job: JobName, at time: Instant?) throws {
    try db.run(
      """
      UPDATE pacer_job_health SET recovers_at = \(time)
      WHERE job = \(job) AND recovers_at IS NOT \(time)
      """)
  }

  func close(troublesOf job: JobName) throws {
    try db.run("DELETE FROM pacer_job_troubles WHERE job = \(job)")
    try db.run(
      "UPDATE pacer_job_health SET recovered_at = \(db.now), recovers_at = NULL WHERE job = \(job)")
  }

  /// Times from a clock that ran ahead would put off every alert until then.
  func rewind() throws {
    for column: SQL in ["succeeded_at", "watched_since", "recovered_at", "recovers_at"] {
      try db.run("UPDATE pacer_job_health SET \(column) = \(db.now) WHERE \(column) > \(db.now)")
    }
  }

  private func rows(where condition: SQL) throws -> [OpenTrouble] {
    let all: [OpenTrouble?] = try db.all("SELECT * FROM pacer_job_troubles WHERE \(condition)") {
      try? $0.decode() as OpenTrouble
    }
    return all.compactMap { $0 }
  }
}

extension Transaction {
  package var jobHealth: JobHealth { JobHealth(db: self) }
}
