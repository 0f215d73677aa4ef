import PacerStore
import PacerSystem

extension StoreLocation {
  /// Throws if an older Pacer is at work on the store. An upgrade would make that process exit, and
  /// so end the commands that it is running.
  package func refuseUpgradeUnderOlderPacer() throws {
    guard try hasOlderFormat() else { return }
    let store: Store = try open(ifOlder: .accept)
    let owners: [ProcessIdentity] = try store.read {
      try $0.all("SELECT DISTINCT owner FROM pacer_runs WHERE state = 'running' AND owner NOT NULL")
    }
    // Check the format again: the process may be a current Pacer that has just upgraded the store.
    guard let other = try Heartbeat(of: store)?.process ?? owners.first(where: store.isAlive),
      try hasOlderFormat()
    else { return }
    throw Failure.work(
      "an older Pacer (process \(other.pid)) is working on \(path), which has to be upgraded",
      remedy: "Restart the service, or stop that process and try again.")
  }
}
