import PacerDelivery
import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem

extension Finding {
  /// The settings, files and key that work is going on without.
  static func all(aboutSetupOf runtime: Runtime, daemon: Heartbeat?) -> [Finding] {
    let badFiles: [Failure] = runtime.product.badFiles
    var findings: [Finding] =
      runtime.configuration.problems.failures.map { Finding("settings", failing: $0) }
      + badFiles.map { Finding("files", failing: $0.at("Set aside")) }
      + [runtime.product.key.fault].compactMap { $0.map { Finding("key", failing: $0) } }
    if let count = daemon?.filesSetAside, count > badFiles.count {
      findings.append(
        .fail(
          "files", "The daemon set \(count.counting("file")) aside when it started",
          remedy: "Run 'pacer check', then reload it."))
    } else if daemon?.lacksFiles(of: runtime.catalog) == true {
      findings.append(
        .warn(
          "files", "The daemon is running with other job files than those on disk",
          remedy: "Run 'pacer check', then reload it. If that is done, compare its --jobs."))
    }
    return findings
  }

  static func all(aboutWorkStuckIn runtime: Runtime) throws -> [Finding] {
    let store: Store = runtime.store
    return try runtime.catalog.stuckWork(in: store).map { Finding("jobs", $0) }
      + runtime.read { try $0.memberTable.stuckWork() }.map { Finding("members", $0) }
      + runtime.product.delivery.stuckWork(in: store).map { Finding("outbox", $0) }
  }

  /// Takes 5 s if the lock is held.
  static func all(aboutLockOf store: Store) -> [Finding] {
    guard case .failure(let error) = Result(catching: store.tryWriteLock) else { return [] }
    guard (error as? StoreError)?.isBusy == true else { return [Finding("lock", failing: error)] }
    return [
      .fail(
        "lock", "The write lock has been held for 5s or more, and all work waits for it",
        remedy: "End the app's long transaction, or cancel the SQL= run that holds it.")
    ]
  }

  private init(_ check: String, _ stuck: StuckWork) {
    // A job may be disabled on purpose, and the others may go on by themselves.
    let isMild: Bool = [.disabledJob, .interrupted, .lock].contains(stuck.reason)
    self.init(
      check: stuck.reason == .parkedSchedule ? "clock" : check, level: isMild ? .warn : .fail,
      detail: stuck.detail, remedy: stuck.remedy)
  }
}
