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
}
