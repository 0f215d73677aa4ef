import PacerStore
import PacerSystem

/// How many more runs this process may start, in all and of each job.
struct Capacity {
  private let most: Int
  private var own: Int = 0
  /// In any process.
  private var running: [JobName: Int] = [:]
  private var heldLocks: Set<LockName> = []
  private var hasSuspect: Bool = false

  /// A run whose process has died this many times is suspected of causing that. A process runs only
  /// one suspect at a time, so that an innocent run does not use up its restarts as well.
  private static let deathsOfSuspect: Int = 2

  init(most: Int, in db: Transaction) throws {
    self.most = most
    let isOwn: SQL = "owner = \(ProcessIdentity.current)"
    try db.each(
      """
      SELECT job, count(*) AS running, sum(\(isOwn)) AS own,
        max(\(isOwn) AND deaths >= \(Self.deathsOfSuspect)) AS has_suspect,
        group_concat(locks, ' ') AS locks
      FROM pacer_runs INDEXED BY pacer_runs_owned
      WHERE state = 'running' AND owner IS NOT NULL GROUP BY job
      """
    ) { row in
      if case .text(let job) = try row["job"] as SQLValue {
        running[JobName(rawValue: job)] = try row["running"]
      }
      heldLocks.formUnion(LockName.all(in: try row["locks"]))
      own += try row["own"]
      hasSuspect = try hasSuspect || row["has_suspect"]
    }
  }

  var isUsedUp: Bool { own >= most }

  /// The last third is kept for jobs with nothing going, so that a backlog starves no other job.
  func room(for job: JobDefinition) -> Int {
    let going: Int = running[job.name, default: 0]
    let shared: Int = max(most - most / 3 - own, going == 0 && !isUsedUp ? 1 : 0)
    let locks: Set<LockName> = job.policy.locks
    let unlocked: Int = locks.isEmpty ? .max : heldLocks.isDisjoint(with: locks) ? 1 : 0
    return max(0, min(job.policy.concurrency - going, shared, unlocked))
  }

  func admits(deaths: Int) -> Bool { !hasSuspect || deaths < Self.deathsOfSuspect }

  /// Counts the run in, unless it has to wait for another suspect.
  mutating func admit(runOf job: JobDefinition, deaths: Int) -> Bool {
    guard admits(deaths: deaths) else { return false }
    running[job.name, default: 0] += 1
    heldLocks.formUnion(job.policy.locks)
    own += 1
    hasSuspect = hasSuspect || deaths >= Self.deathsOfSuspect
    return true
  }
}
