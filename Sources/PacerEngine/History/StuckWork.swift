import PacerStore
import PacerSystem
import PacerTime

/// Work that is waiting with nobody to do it, and what an admin can do about that.
package struct StuckWork: Sendable {
  package enum Reason: String, CaseIterable, Sendable {
    case unknownJob = "unknown_job"
    case disabledJob = "disabled_job"
    case badFile = "bad_file"
    case key
    case cap
    case platform
    case receipts
    case interrupted
    case lock
    case deadOwner = "dead_owner"
    case parkedSchedule = "parked_schedule"
    case backfill
    case rule
    case memberTable = "member_table"
  }

  package let reason: Reason
  /// Of runs, rows, messages or schedules.
  package let count: Int
  package let detail: String
  package let remedy: String

  package init(_ reason: Reason, count: Int, _ detail: String, remedy: String) {
    self.reason = reason
    self.count = count
    self.detail = detail
    self.remedy = remedy
  }

  /// For the rows of `leased`, a `FROM … WHERE …`, whose process has died.
  package static func ofDeadOwners(of leased: SQL, noun: String, in db: Transaction, store: Store)
    throws -> [StuckWork]
  {
    try store.deadOwners(among: "SELECT DISTINCT owner FROM \(leased)", in: db).map { owner in
      let count: Int = try db.count("SELECT count(*) FROM \(leased) AND owner = \(owner)")
      return StuckWork(
        .deadOwner, count: count, "Process \(owner.pid) died with \(count.counting(noun)) in hand",
        remedy: "Run 'pacer serve' or 'pacer tick'.")
    }
  }
}

extension JobCatalog {
  package func stuckWork(in store: Store) throws -> [StuckWork] {
    let context = SchedulerContext(store: store, wakeup: try Wakeup())
    return try store.read { db in
      try db.runs.heads().compactMap { try stuck(ofQueue: $0.job, in: db) }
        + jobs.compactMap { try stuck(ofSweep: $0, in: context, in: db) }
        + StuckWork.ofDeadOwners(of: Runs.leased(of: nil), noun: "run", in: db, store: store)
        + BackfillRunner.stuckWork(in: db) + parkedSchedules(in: db)
        + stuckRules(in: db) + parkedRuns(by: store.clockState(in: db), in: db)
    }
  }

  private func stuck(ofQueue name: JobName, in db: Transaction) throws -> StuckWork? {
    let queued: SQL = "FROM pacer_runs WHERE \(queue(ofAny: name).queued)"
    guard let job = self[name], job.action != nil else {
      let count: Int = try db.count("SELECT count(*) \(queued)")
      return StuckWork(
        .unknownJob, count: count, "\(name) has \(count.counting("run")) waiting, but no job file",
        remedy: "Check --jobs and put \(name).job back, or see 'pacer runs \(name)' to cancel them."
      )
    }
    guard job.isRunnable else {
      return job.stuck(count: try db.count("SELECT count(*) \(queued)"), of: "run")
    }
    if let wait = try queue(of: job).lockWait(in: db) {
      let count: Int = try db.count(
        "SELECT count(*) \(queued) AND run_at < \(db.now - Self.usualLockWait)")
      return count == 0
        ? nil
        : StuckWork(
          .lock, count: count, "\(name) has \(count.counting("run")) waiting for \(wait)",
          remedy: "Wait, or stop that run with 'pacer cancel'.")
    }
    let interrupted: (Int, String?)? = try db.first(
      """
      SELECT count(*), result FROM pacer_runs INDEXED BY pacer_runs_interrupted
      WHERE job = \(name) AND state = 'queued' AND interruptions > 0
      """)
    guard case (let count, let cause?)? = interrupted else { return nil }
    return StuckWork(
      .interrupted, count: count,
      "\(name) has \(count.counting("interrupted run")) waiting to start again "
        + "(\(cause.printable))",
      remedy: "They use no retry, and go on once the cause is gone.")
  }

  private func stuck(ofSweep job: JobDefinition, in context: SchedulerContext, in db: Transaction)
    throws -> StuckWork?
  {
    guard job.isSweep, job.rule == nil, !job.isRunnable,
      try nextDue(of: job, in: context, in: db) ?? .latest <= db.now
    else { return nil }
    return job.stuck(count: 1, of: nil)
  }

  private func parkedSchedules(in db: Transaction) throws -> [StuckWork] {
    let parked: [JobName: Instant] = try db.jobStates.parked()
    guard let end = parked.values.max(), let first = parked.keys.min() else { return [] }
    let others: String = parked.count > 1 ? " and \((parked.count - 1).counting("other job"))" : ""
    return [
      StuckWork(
        .parkedSchedule, count: parked.count,
        "A clock that ran ahead has parked the schedule of \(first)\(others) until \(end)",
        remedy: Self.clockRemedy)
    ]
  }

  private func parkedRuns(by clock: ClockState, in db: Transaction) throws -> [StuckWork] {
    // Spares a look through the queue while the clock has not gone back.
    guard clock.lead < .zero else { return [] }
    let count: Int = try db.count(
      """
      SELECT count(*) FROM pacer_runs WHERE state = 'queued' AND run_at > \(db.now)
        AND coalesce(timed_at, started_at) > \(db.now + JobStates.tolerance)
      """)
    guard count > 0 else { return [] }
    return [
      StuckWork(
        .parkedSchedule, count: count,
        "A clock that ran ahead has put off \(count.counting("run"))", remedy: Self.clockRemedy)
    ]
  }

  private static let usualLockWait: Span = .minutes(2)
  private static let clockRemedy: String = "If the clock is right now, run 'pacer clock accept'."
}

extension JobDefinition {
  /// For a job that no scheduler runs.
  func stuck(count: Int, of noun: String?) -> StuckWork {
    let work: String = "\(name) has \(noun.map { count.counting($0) } ?? "work") waiting"
    guard let fault else {
      return StuckWork(
        .disabledJob, count: count, "\(work), but is disabled",
        remedy: "Set Enabled=yes in \(path).")
    }
    return StuckWork(
      fault.kind == .input ? .badFile : .key, count: count, "\(work), but is set aside",
      remedy: fault.kind == .input ? "Mend \(path)." : fault.description)
  }
}
