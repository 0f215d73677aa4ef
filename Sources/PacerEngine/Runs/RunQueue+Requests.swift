import PacerStore
import PacerSystem
import PacerTime

/// Runs that someone asks for: by hand, as a backfill, or as a task for later.
extension RunQueue {
  package static let largestBackfill: Int = 10_000

  /// Queues a run for now, under the job's overlap policy.
  func request(
    payload: Payload?, owner: ProcessIdentity?, by actor: Actor, in db: Transaction
  ) throws -> RunKey? {
    if let obstacle = try makeRoom(in: db) {
      throw Failure.work(
        "\(job.name) was not started: \(obstacle)",
        remedy: "Wait, or stop it with 'pacer cancel \(job.name)'."
      ).because(.wrongState)
    }
    let run: RunKey? = try add(
      .manual, scheduledAt: db.now, isRelative: true, payload: payload?.text, owner: owner, in: db)
    try db.audit.record("job.run", on: job.name.rawValue, by: actor, after: ["run": run])
    return run
  }

  /// Queues the scheduled times in `period`, except those that have succeeded or are under way.
  func backfill(
    _ period: ClosedRange<Instant>, owner: ProcessIdentity?, by actor: Actor, in store: Store
  ) throws -> [RunKey] {
    guard let timetable = job.timetable else {
      throw Failure.input("\(job.name) has no Schedule to fill in", remedy: "Drop --from and --to.")
    }
    // Times that are still to come belong to the schedule.
    let end: Instant = min(period.upperBound, try store.read(\.now))
    let times: [Instant] = timetable.times(after: period.lowerBound - .milliseconds(1))
      .prefix(Self.largestBackfill + 1).prefix { $0 <= end }
    guard times.count <= Self.largestBackfill else {
      throw Failure.input(
        "that is more than \(Self.largestBackfill.counting("run"))", remedy: "Fill in less at once."
      )
    }
    var (rest, runs): (ArraySlice<Instant>, [RunKey]) = (times[...], [])
    try store.writeInBatches { db, limit in
      let batch: ArraySlice<Instant> = rest.prefix(limit)
      rest = rest.dropFirst(limit)
      runs += try batch.compactMap { try fillIn($0, owner: owner, in: db) }
      if batch.count < limit {
        try db.audit.record(
          "job.backfill", on: job.name.rawValue, by: actor,
          after: ["from": period.lowerBound, "to": period.upperBound, "runs": runs.count])
      }
      return batch.count
    }
    return runs
  }

  private func fillIn(_ time: Instant, owner: ProcessIdentity?, in db: Transaction) throws
    -> RunKey?
  {
    try add(.backfill, scheduledAt: time, owner: owner, in: db)
      ?? db.value(
        """
        UPDATE pacer_runs SET state = 'queued', trigger = 'backfill', run_at = scheduled_at,
          finished_at = NULL, owner = \(owner)
        WHERE job = \(job.name) AND scheduled_at = \(time) AND trigger IN ('schedule', 'backfill')
          AND state IN ('skipped', 'failed', 'cancelled')
        RETURNING id
        """)
  }

  /// Stops the job's runs that are going. Returns how many.
  package func cancelRunning(by actor: Actor, in db: Transaction) throws -> Int {
    let count: Int = try db.runs.cancel(where: running, reason: "cancelled by \(actor)")
    if count > 0 { try db.audit.record("job.cancel", on: job.name.rawValue, by: actor) }
    return count
  }
}

/// JSON for a run to work on, kept exactly as it was given.
package struct Payload: Parsable, Sendable {
  package let text: String

  package static let maximumBytes: Int = 256 << 10

  package init(parsing text: String) throws {
    guard text.utf8.count <= Self.maximumBytes else {
      throw Failure.input(
        "the payload is larger than \(Self.maximumBytes.counting("byte"))",
        remedy: "Keep the data elsewhere, and pass its id.")
    }
    _ = try JSON(parsing: text)
    self.text = text
  }
}
