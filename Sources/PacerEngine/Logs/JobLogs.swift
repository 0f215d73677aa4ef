import PacerStore
import PacerSystem
import PacerTime

/// The folder beside the store that has the output of its runs, and the `[Output]` settings.
package struct JobLogs: Sendable {
  /// Nil keeps no files.
  private var folder: String?
  private(set) var perRun: ByteSize = .mebibytes(16)
  private(set) var total: ByteSize = .mebibytes(1024)
  private(set) var keptFor: Span = .days(30)
  private var writesToJournal: Bool = false
  /// Of what no output may show.
  private(set) var mask: SecretMask = .init(of: [])

  /// What even the shortest file takes of a disk.
  private static let blockBytes: Int = 4096

  package init() {}

  package init(_ section: SettingsSection) throws {
    let sizes: ClosedRange<ByteSize> = ByteSize(bytes: 128 << 10)...(.mebibytes(1 << 20))
    total = try section.value("Total", default: total, in: sizes)
    perRun = min(total, try section.value("PerRun", default: perRun, in: sizes))
    keptFor = try section.value("KeepFor", default: keptFor, in: .hours(1)...(.days(36_500)))
    writesToJournal = try section.value("Journal", default: writesToJournal)
  }

  package static func folder(of store: StoreLocation) -> String { store.sidecar("-logs") }

  package func placed(beside store: StoreLocation, masking secrets: [Secret]) -> JobLogs {
    var placed: JobLogs = self
    (placed.folder, placed.mask) = (Self.folder(of: store), SecretMask(of: secrets))
    return placed
  }

  func goesToJournal(under policy: RunPolicy) -> Bool { policy.writesToJournal ?? writesToJournal }

  /// Whether output of this length is kept in the run's record, and nowhere else.
  func needsOnlyRecord(_ bytes: Int, under policy: RunPolicy) -> Bool {
    bytes <= (goesToJournal(under: policy) ? 0 : OutputTail.capacity)
  }

  /// Nil too for a name that no job can have, which only a damaged store gives.
  func file(of job: JobName, run: RunKey, attempt: Int) -> LogFile? {
    guard let folder, !job.rawValue.contains("/"), !job.rawValue.hasPrefix(".") else { return nil }
    return LogFile(path: "\(folder)/\(job)/\(run).\(attempt).log")
  }

  func file(of run: Run) -> LogFile? { file(of: run.job, run: run.key, attempt: run.attempt) }

  /// The end of what the run's latest attempt has printed. A file that cannot be read holds up no
  /// record and no alert.
  func tail(of run: Run, in db: Transaction) throws -> String {
    guard run.state == .running else {
      return try db.value(
        "SELECT output FROM pacer_run_attempts WHERE run = \(run.key) AND attempt = \(run.attempt)")
        ?? ""
    }
    do {
      return try file(of: run)?.tail() ?? ""
    } catch {
      return "[\(error)]"
    }
  }

  /// With the output so far, if it is running.
  package func detail(of key: RunKey, in db: Transaction) throws -> RunDetail {
    var detail: RunDetail = try db.runs.detail(of: key)
    if detail.summary.state.value == .running {
      detail.output = try tail(of: db.runs.get(key), in: db)
    }
    return detail
  }

  /// Counts the file of an attempt that is ending against the limits.
  func enrol(_ run: Run, in db: Transaction) throws {
    guard let size = file(of: run)?.size else { return }
    let bytes: Int = max(size, Self.blockBytes)
    try db.run(
      """
      REPLACE INTO pacer_run_logs
      VALUES (\(run.key), \(run.attempt), \(run.job), \(bytes), \(db.now))
      """)
    try db.run(
      """
      INSERT INTO pacer_job_health (job, log_bytes) VALUES (\(run.job), \(bytes))
      ON CONFLICT DO UPDATE SET log_bytes = log_bytes + excluded.log_bytes
      """)
  }

  /// Removes the files that the store has no record of, as after a restore. Returns how many.
  func removeStrays(from store: Store, checkStop: () throws -> Void) throws -> Int {
    guard let folder, Files.exists(folder) else { return 0 }
    var count: Int = 0
    for job in try Files.names(in: folder)
    where Files.status(of: "\(folder)/\(job)")?.isFolder == true {
      for name in try Files.names(in: "\(folder)/\(job)") {
        try checkStop()
        let parts: [Substring] = name.split(separator: ".")
        guard parts.count == 3, parts[2] == "log", let run = Int64(parts[0]),
          let attempt = Int64(parts[1])
        else { continue }
        let isKnown: Bool = try store.read { db in
          try db.exists("SELECT 1 FROM pacer_run_logs WHERE run = \(run) AND attempt = \(attempt)")
            || db.exists("SELECT 1 FROM pacer_runs WHERE id = \(run) AND state = 'running'")
        }
        guard !isKnown else { continue }
        try LogFile(path: "\(folder)/\(job)/\(name)").remove()
        count += 1
      }
    }
    return count
  }
}
