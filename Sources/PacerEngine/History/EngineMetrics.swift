import PacerStore
import PacerSystem
import PacerTime

extension Metric {
  package static let lateness: Metric = .init(
    "pacer_lateness_seconds", "From a deadline or scheduled time to the start of its work.")
  package static let outcomes: Metric = .init(
    "pacer_runs_total", "Runs and attempts at runs, by job and outcome.")
}

extension Store {
  func noteLateness(_ delay: Span, of job: JobName) {
    location.metrics.histogram(.lateness).observe(seconds: delay.inSeconds, ["job": job.rawValue])
  }

  func noteOutcome(_ ending: Outcome.Ending, of job: JobName) {
    location.metrics.counter(.outcomes).add(1, ["job": job.rawValue, "outcome": ending.name])
  }
}
