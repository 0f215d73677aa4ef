import PacerStore
import PacerSystem

/// Looks for damage in Pacer's tables, clears away stray job logs, and empties the write-ahead log.
///
/// It gathers no planner statistics: those of a queue that is empty tonight would turn its indexed
/// queries into scans on the day it holds a million rows.
package struct MaintenanceJob: Action {
  package static let name: JobName = "store-maintenance"

  package init() {}

  package func perform(_ attempt: Attempt) throws -> Outcome {
    let store: Store = try attempt.location.open()
    let tables: Int = try store.checkOwnTables(checkStop: attempt.checkStop)
    let strays: Int = try attempt.queue.catalog.services.logs.removeStrays(
      from: store, checkStop: attempt.checkStop)
    let removed: String = strays == 0 ? "" : "; removed \(strays.counting("stray job log"))"
    let before: String = store.location.walBytes.asFileSize
    let log: String =
      try store.trimLog()
      ? "emptied a log of \(before)" : "the log of \(before) is in use, and stays for now"
    return .success("\(tables.counting("table")) sound; \(log)\(removed)")
  }
}
