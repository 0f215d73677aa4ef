import PacerStore
import PacerSystem

extension RunQueue {
  /// Fails the attempts of a process that died, so that the job's retry policy takes over, and
  /// frees the runs it had reserved.
  func reclaim(from owner: ProcessIdentity, in db: Transaction) throws {
    let owned: SQL = """
      pacer_runs INDEXED BY pacer_runs_owned
      WHERE job = \(job.name) AND owner IS NOT NULL AND owner = \(owner)
      """
    let runs: [(run: Run, child: ProcessIdentity?)] = try db.all("SELECT * FROM \(owned)") { row in
      (try Run(row: row), try row["child"])
    }
    for (run, child) in runs {
      guard run.state == .running else {
        try db.run("UPDATE pacer_runs SET owner = NULL WHERE id = \(run.key)")
        continue
      }
      // A command outlives the process that started it, and must not run beside its own retry.
      try child?.killGroup()
      try finish(run, with: .failure("its process (\(owner.pid)) died"), in: db)
    }
  }
}
