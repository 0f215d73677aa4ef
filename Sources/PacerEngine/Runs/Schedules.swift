import PacerStore
import PacerSystem
import PacerTime

/// Every schedule's next time, kept in memory so that one which is not due costs nothing. The
/// cursor in the store is checked before a run is queued, so a time that another process has
/// already dealt with is not queued twice.
struct Schedules {
  private let catalog: JobCatalog
  /// Earliest first.
  private var times: [(time: Instant, job: JobName)] = []
  /// The state of the clock in which `times` was worked out.
  private var basis: (now: Instant, rewinds: Int)?
  /// Jobs whose schedule the store knows, and that this catalog has none for.
  private var departed: [JobName] = []
  /// Jobs that the store marked as absent when this process loaded its schedules. Any other job
  /// counts as never absent, even if a process with other job files has marked it since.
  private var returning: Set<JobName> = []

  init(of catalog: JobCatalog) { self.catalog = catalog }

  mutating func nextDue(_ holds: Holds, in db: Transaction) throws -> Instant? {
    try refresh(in: db)
    guard departed.isEmpty else { return db.now }
    var due: Instant?
    for (time, name) in times where !holds.stop(name) {
      guard let end = catalog[name].flatMap(holds.endOfWait) else { return min(time, due ?? time) }
      due.lower(to: max(time, end))
    }
    return due
  }

  /// Turns the times that have come into runs, for as long as the batch lasts. Returns the jobs
  /// that it came to, each with the runs that were skipped.
  mutating func queueDue(_ holds: Holds, in db: Transaction) throws
    -> [(job: JobName, outcome: Result<[Run], any Error>)]
  {
    try refresh(in: db)
    while let name = departed.popLast() {
      try db.run("UPDATE pacer_jobs SET absent_since = \(db.now) WHERE name = \(name)")
    }
    var visited: [(job: JobName, outcome: Result<[Run], any Error>)] = []
    for (index, entry) in times.prefix(while: { $0.time <= db.now }).enumerated() {
      guard let job = catalog[entry.job], holds.allow(job) else { continue }
      let queue: RunQueue = catalog.queue(of: job)
      let outcome: Result<(next: Instant?, skipped: [Run]), any Error> = try db.isolating {
        try queue.queueScheduled(isReturning: returning.contains(job.name), in: db)
      }
      visited.append((job.name, outcome.map(\.skipped)))
      if case .success(let (next, _)) = outcome {
        times[index].time = next ?? .latest
        returning.remove(job.name)
      }
      if !db.hasTimeLeft { break }
    }
    if !visited.isEmpty { sort() }
    return visited
  }

  /// Only a clock that was put back can bring a time nearer.
  private mutating func refresh(in db: Transaction) throws {
    let rewinds: Int = try db.get(.scheduleRewinds) ?? 0
    let isStale: Bool = basis.map { $0.rewinds != rewinds || db.now < $0.now } ?? true
    if isStale { try load(in: db) }
    basis = (db.now, rewinds)
  }

  private mutating func load(in db: Transaction) throws {
    let cursors: [JobName: ScheduleCursor] = try db.jobStates.cursors()
    times = try catalog.jobs.filter(\.isRunnable).compactMap { job in
      guard try !catalog.queue(of: job).awaitsBoot(in: db) else { return (.earliest, job.name) }
      return job.timetable.map { ((cursors[job.name] ?? .unset).nextMove(under: $0), job.name) }
    }
    sort()
    guard basis == nil else { return }
    returning = Set(cursors.filter { $0.value.absentSince != nil }.keys)
    departed = cursors.keys.sorted().filter { name in
      !returning.contains(name) && hasLeft(name)
    }
  }

  /// A job whose file is set aside has not left: it makes up for the times that it misses.
  private func hasLeft(_ name: JobName) -> Bool {
    guard let job = catalog[name] else { return catalog.services.hasJobsFolder }
    let isScheduled: Bool = job.isEnabled && job.timetable != nil
    return job.fault == nil && !isScheduled
  }

  private mutating func sort() {
    times.removeAll { $0.time == .latest }
    times.sort { ($0.time, $0.job) < ($1.time, $1.job) }
  }
}
