import PacerStore
import PacerSystem
import PacerTime

/// The runs that the end of another starts: by `After=`, `AfterAll=` and `OnFailure=`.
extension RunQueue {
  private struct Part: Decodable {
    let earlier: JobName
    let scheduledAt: Instant
    let succeeded: Bool
  }

  func startFollowers(of run: Run, in db: Transaction) throws {
    for follower in catalog.followers(of: job.name) {
      let isReady: Bool = try completesRound(of: follower, with: run, in: db)
      guard isReady || follower.links.after.contains(job.name) else { continue }
      try catalog.queue(of: follower).add(
        .after, scheduledAt: run.scheduledAt, runAt: db.now, isRelative: true,
        payload: run.payload, in: db)
    }
  }

  func startFollowers(ofFailed run: Run, _ outcome: Outcome, in db: Transaction) throws {
    for follower in catalog.followers(of: job.name) where follower.links.afterAll.contains(job.name)
    {
      try note(run, inRoundOf: follower, hasSucceeded: false, in: db)
    }
    let handlers: [JobDefinition] = job.links.onFailure.compactMap { catalog[$0] }
    for handler in handlers where handler.isEnabled {
      let facts: JSON = [
        "job": job.name, "run": run.key, "scheduled_at": run.scheduledAt,
        "host": Environment.hostName, "result": outcome.result, "exit_status": outcome.exitStatus,
        "output": outcome.output,
      ]
      try catalog.queue(of: handler).add(
        .onFailure, scheduledAt: db.now, isRelative: true, payload: facts.text, in: db)
    }
  }

  /// Whether each job in the follower's `AfterAll=` has now succeeded. The next round then begins.
  private func completesRound(of follower: JobDefinition, with run: Run, in db: Transaction) throws
    -> Bool
  {
    guard follower.links.afterAll.contains(job.name) else { return false }
    let round: SQL = "FROM pacer_job_rounds WHERE job = \(follower.name)"
    var parts: [Part] = try db.records("SELECT * \(round)")
    // After a failure, a run by hand mends the round. But the job's next time is of the next round,
    // and pairing it with what is left of the last would keep the jobs a round apart for good.
    if [.schedule, .after].contains(run.trigger),
      parts.contains(where: { $0.earlier == job.name && !$0.succeeded })
    {
      for part in parts where willBeRenewed(part, inRoundOf: run) {
        try db.run("DELETE \(round) AND earlier = \(part.earlier)")
      }
      parts.removeAll { willBeRenewed($0, inRoundOf: run) }
    }
    let done = Set<JobName>(parts.filter(\.succeeded).map(\.earlier) + [job.name])
    guard done.isSuperset(of: follower.links.afterAll) else {
      try note(run, inRoundOf: follower, hasSucceeded: true, in: db)
      return false
    }
    try db.run("DELETE \(round)")
    return true
  }

  /// Not the part of a job that runs less often than this one.
  private func willBeRenewed(_ part: Part, inRoundOf run: Run) -> Bool {
    guard part.scheduledAt < run.scheduledAt else { return false }
    guard let own = job.timetable?.next(after: run.scheduledAt) else {
      return run.trigger == .after
    }
    return catalog[part.earlier]?.timetable?.next(after: part.scheduledAt) ?? .latest < own
  }

  private func note(
    _ run: Run, inRoundOf follower: JobDefinition, hasSucceeded: Bool, in db: Transaction
  ) throws {
    try db.run(
      """
      REPLACE INTO pacer_job_rounds
      VALUES (\(follower.name), \(job.name), \(run.scheduledAt), \(hasSucceeded))
      """)
  }
}
