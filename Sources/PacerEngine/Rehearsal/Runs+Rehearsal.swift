import PacerStore
import PacerSystem
import PacerTime

extension Runs {
  /// In a copy of the store, nobody will ever report on the runs that were going.
  package func endLeasesOfCopy() throws {
    try db.run(
      """
      UPDATE pacer_runs SET owner = NULL, child = NULL,
        finished_at = CASE state WHEN 'running' THEN \(db.now) END,
        state = CASE state WHEN 'running' THEN 'succeeded' ELSE state END
      WHERE owner IS NOT NULL
      """)
  }

  /// By job, the rows settled and the runs made at this very instant of a fake clock.
  package func workDoneNow() throws -> [JobName: Int] {
    let totals: [(JobName, Int)] = try db.all(
      """
      SELECT job, sum(CASE WHEN EXISTS (SELECT 1 FROM pacer_run_attempts WHERE run = id)
        THEN 1 ELSE coalesce(items, 1) END)
      FROM pacer_runs INDEXED BY pacer_runs_finished
      WHERE finished_at = \(db.now) AND started_at IS NOT NULL GROUP BY job
      """)
    return Dictionary(totals, uniquingKeysWith: +)
  }
}
