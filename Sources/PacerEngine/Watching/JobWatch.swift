import PacerStore
import PacerSystem
import PacerTime

/// Notices what no run reports: one that goes on too long, and a job that has not succeeded lately.
final class JobWatch: Activity {
  let name: JobName = "(alerts)"
  var mayStart: Bool = true
  private let catalog: JobCatalog
  private let store: Store
  private let hasSlowLimits: Bool
  private let staleLimits: [(job: JobName, limit: Span)]

  private enum Duty {
    case beginWatching
    case slow(Runs.Going, limit: Span)
    case stale(limit: Span, succeededAt: Instant?)
    case recovery
  }

  init(of catalog: JobCatalog, in store: Store) {
    self.catalog = catalog
    self.store = store
    hasSlowLimits = catalog.jobs.contains { $0.policy.alerts.warnAfter != nil }
    staleLimits = catalog.jobs.filter(\.isEnabled).compactMap { job in
      job.policy.alerts.staleAfter.map { (job.name, $0) }
    }
  }

  func nextDue(in db: Transaction) throws -> Instant? {
    mayStart ? try duties(in: db).map(\.at).min() : nil
  }

  func runBatch() throws {
    let raised: [(trouble: Trouble, job: JobName)] = try store.write { db in
      try duties(in: db).filter { $0.at <= db.now }.prefix(100).compactMap { job, duty, time in
        try perform(duty, dueAt: time, for: catalog.queue(ofAny: job), in: db).map { ($0, job) }
      }
    }
    for (trouble, job) in raised { store.log.warn(trouble.rawValue, ["job": job]) }
  }

  private func duties(in db: Transaction) throws -> [(job: JobName, duty: Duty, at: Instant)] {
    var duties: [(job: JobName, duty: Duty, at: Instant)] = try db.jobHealth.recoveries().map {
      ($0.job, .recovery, $0.at)
    }
    for run in hasSlowLimits ? try db.runs.going() : [] where !run.isSlow {
      guard let limit = catalog[run.job]?.policy.alerts.warnAfter else { continue }
      duties.append((run.job, .slow(run, limit: limit), run.startedAt + limit))
    }
    guard !staleLimits.isEmpty else { return duties }
    let health: [JobName: JobHealth.Standing] = try db.jobHealth.all()
    let told: Set<JobName> = try db.jobHealth.jobs(toldOf: .stale)
    for (job, limit) in staleLimits where !told.contains(job) {
      let success: Instant? = health[job]?.succeededAt
      guard let start = success ?? health[job]?.watchedSince else {
        duties.append((job, .beginWatching, db.now))
        continue
      }
      duties.append((job, .stale(limit: limit, succeededAt: success), start + limit))
    }
    return duties
  }

  private func perform(_ duty: Duty, dueAt: Instant, for queue: RunQueue, in db: Transaction) throws
    -> Trouble?
  {
    switch duty {
    case .beginWatching: try db.jobHealth.beginWatching(queue.job.name)
    case .recovery: try queue.recover(in: db)
    case .slow(let run, let limit):
      try db.run("UPDATE pacer_runs SET is_slow = 1 WHERE id = \(run.id)")
      let facts: JSON = ["limit": limit, "started_at": run.startedAt]
      try queue.raise(.slow, run: run.id, dueAt: dueAt, facts, in: db) {
        try catalog.services.logs.tail(of: db.runs.get(run.id), in: db)
      }
      return .slow
    case .stale(let limit, let success):
      let facts: JSON = ["limit": limit, "succeeded_at": success]
      try queue.raise(.stale, run: nil, dueAt: dueAt, facts, in: db) {
        try queue.latestOutput(in: db)
      }
      return .stale
    }
    return nil
  }
}
