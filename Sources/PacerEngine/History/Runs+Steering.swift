import PacerStore
import PacerSystem

extension Runs {
  package func cancel(_ key: RunKey, by actor: Actor) throws {
    let run: Run = try get(key)
    guard try cancel(where: "id = \(key)", reason: "cancelled by \(actor)") > 0 else {
      throw Failure.input("run \(key) is already over: it \(run.state.inThePast)").because(
        .wrongState)
    }
    try db.audit.record("run.cancel", on: "\(run.job) \(key)", by: actor)
  }

  /// Gives one failed or cancelled task a fresh set of attempts.
  package func retryTask(_ key: RunKey, by actor: Actor) throws {
    let run: Run = try get(key)
    guard try retry(where: "id = \(key) AND state IN ('failed', 'cancelled')") > 0 else {
      throw Failure.input(
        "\(key) is not a failed or cancelled task",
        remedy: "List those with 'pacer tasks list --state failed'."
      ).because(.wrongState)
    }
    try db.audit.record("task.retry", on: "\(run.job) \(key)", by: actor)
  }

  /// Returns how many.
  package func retryFailedTasks(of job: JobName?, by actor: Actor) throws -> Int {
    let count: Int = try retry(where: "state = 'failed' AND \("job", ifGiven: job)")
    try db.audit.record(
      "task.retry", on: job?.rawValue ?? "all", by: actor, after: ["tasks": count])
    return count
  }

  private func retry(where condition: SQL) throws -> Int {
    try db.run(
      """
      UPDATE pacer_runs
      SET state = 'queued', run_at = \(db.now), finished_at = NULL, forgiven_attempts = attempt
      WHERE trigger = 'task' AND \(condition)
      """)
  }
}

extension Run.State {
  fileprivate var inThePast: String {
    self == .succeeded || self == .failed ? rawValue : "was \(rawValue)"
  }
}
