import PacerSystem

package enum EngineMetrics {
  package static let lateness: Histogram = Histogram(
    "pacer_lateness_seconds", "From a deadline or scheduled time to the start of its work.")
  package static let outcomes: Counter = Counter(
    "pacer_runs_total", "Runs and attempts at runs, by job and outcome.")
}
