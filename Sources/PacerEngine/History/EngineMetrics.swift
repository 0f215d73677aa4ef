import PacerStore
import PacerSystem
import PacerTime

/// How an attempt, or a scheduled time, is counted.
enum Tally: String, CaseIterable {
  case succeeded, failed, interrupted, skipped
}

extension Metric {
  package static let lateness: Metric = .init(
    "pacer_lateness_seconds", "From a deadline or scheduled time to the start of its work.")
  package static let outcomes: Metric = .init(
    "pacer_runs_total", "Runs and attempts at runs, by job and outcome.")
}

/// Prometheus has a `job` label of its own, and renames any other. So `job_name` stands beside it.
extension Labels {
  package init(job: JobName) { self = ["job": job.rawValue, "job_name": job.rawValue] }

  fileprivate init(job: JobName, _ tally: Tally) {
    self = ["job": job.rawValue, "job_name": job.rawValue, "outcome": tally.rawValue]
  }
}

extension Store {
  func noteLateness(_ delay: Span, of job: JobName) {
    location.metrics.histogram(.lateness).observe(seconds: delay.inSeconds, Labels(job: job))
  }

  func count(_ tally: Tally, of job: JobName, times: Int = 1) {
    location.metrics.counter(.outcomes).add(times, Labels(job: job, tally))
  }

  /// One job's runs of one commit get one line, since a line each would flood the journal.
  func report(_ successes: [(run: Run, outcome: Outcome)]) {
    guard let (first, outcome) = successes.first, let last = successes.last?.run else { return }
    guard successes.count > 1 else { return report(.succeeded, of: first, saying: outcome.result) }
    count(.succeeded, of: first.job, times: successes.count)
    log.info(
      Tally.succeeded.rawValue,
      ["job": first.job, "runs": successes.count, "first": first.key, "last": last.key])
  }

  /// Counts it, and logs it.
  func report(_ tally: Tally, of run: Run, saying result: String?) {
    count(tally, of: run.job)
    let fields: JSON = ["job": run.job, "run": run.key, "result": result]
    if tally == .succeeded {
      log.info(tally.rawValue, fields)
    } else {
      log.warn(tally.rawValue, fields)
    }
  }
}

extension JobCatalog {
  /// Starts each job's counters at 0, since `increase()` does not see a series that starts at 1.
  package func openSeries(in metrics: Metrics) {
    for job in jobs {
      for tally in job.action == nil ? [.succeeded] : Tally.allCases {
        metrics.counter(.outcomes).add(0, Labels(job: job.name, tally))
      }
    }
  }

  /// How each job stands, in Prometheus's text format.
  package func gauges(in db: Transaction) throws -> [String] {
    let (paused, health): (Pauses, [JobName: JobHealth.Standing]) = (
      try db.jobStates.pauses(), try db.jobHealth.all()
    )
    let troubles: [JobHealth.OpenTrouble] = try db.jobHealth.troubles()
    let running: [JobName: [Runs.Going]] = Dictionary(grouping: try db.runs.going(), by: \.job)
    let withRuns: [JobName] = jobs.filter { $0.action != nil }.map(\.name)
    func gauge(_ name: String, _ help: String, _ value: (JobName) -> Double?) -> String {
      Exposition.gauge(name, help, withRuns.map { (["job_name": $0.rawValue], value($0) ?? 0) })
    }
    return [
      gauge("pacer_job_last_success_timestamp_seconds", "When a run last succeeded; 0 for never.") {
        health[$0]?.succeededAt.map { Double($0.milliseconds) / 1000 }
      },
      gauge("pacer_job_last_duration_seconds", "How long the last attempt took.") {
        health[$0]?.took.map { Span.milliseconds($0).inSeconds }
      },
      gauge("pacer_job_running", "Runs that are going, in any process.") {
        running[$0].map { Double($0.count) }
      },
      gauge("pacer_job_running_seconds", "For how long the oldest of those has been going.") {
        running[$0]?.map { (db.now - $0.startedAt).inSeconds }.max()
      },
      Exposition.gauge(
        "pacer_job_paused", "1 while the job is paused.",
        jobs.map { (["job_name": $0.name.rawValue], paused.contains($0.name) ? 1 : 0) }),
      Exposition.gauge(
        "pacer_job_trouble", "1 from a trouble of this kind until the job next succeeds.",
        jobs.filter { $0.action != nil }.flatMap { job in
          let own: [Trouble] = troubles.filter { $0.job == job.name }.map(\.trouble)
          return Trouble.allCases.map { kind -> (Labels, Double) in
            let isOpen: Bool = job.isEnabled && own.contains(kind)
            return (["job_name": job.name.rawValue, "trouble": kind.rawValue], isOpen ? 1 : 0)
          }
        }),
    ]
  }
}
