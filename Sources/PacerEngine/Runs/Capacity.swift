import PacerStore
import PacerSystem

/// How many more runs this process may start, in all and of each job.
struct Capacity {
  private let most: Int
  private var own: Int = 0
  /// In any process.
  private var running: [JobName: Int] = [:]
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
        max(\(isOwn) AND deaths >= \(Self.deathsOfSuspect)) AS has_suspect
      FROM pacer_runs INDEXED BY pacer_runs_owned
      WHERE state = 'running' AND owner IS NOT NULL GROUP BY job
      """
    ) { row in
      if case .text(let job) = try row["job"] as SQLValue {
        running[JobName(rawValue: job)] = try row["running"]
      }
      own += try row["own"]
      hasSuspect = try hasSuspect || row["has_suspect"]
    }
  }

  var isUsedUp: Bool { own >= most }

  /// The last third is kept for jobs with nothing going, so that a backlog starves no other job.
  func room(for job: JobDefinition) -> Int {
    let going: Int = running[job.name, default: 0]
    let shared: Int = max(most - most / 3 - own, going == 0 && !isUsedUp ? 1 : 0)
    return max(0, min(job.policy.concurrency - going, shared))
  }

  func admits(deaths: Int) -> Bool { !hasSuspect || deaths < Self.deathsOfSuspect }

  /// Counts the run in, unless it has to wait for another suspect.
  mutating func admit(runOf job: JobName, deaths: Int) -> Bool {
    guard admits(deaths: deaths) else { return false }
    running[job, default: 0] += 1
    own += 1
    hasSuspect = hasSuspect || deaths >= Self.deathsOfSuspect
    return true
  }
}
