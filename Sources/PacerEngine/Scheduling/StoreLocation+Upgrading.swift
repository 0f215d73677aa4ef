import PacerStore
import PacerSystem

extension StoreLocation {
  /// An upgrade ends any Pacer that knows only the older format, with the commands it has going.
  package func refuseUpgradeUnderOlderPacer() throws {
    guard try hasOlderFormat() else { return }
    let store: Store = try open(ifOlder: .accept)
    let owners: [ProcessIdentity] = try store.read {
      try $0.all("SELECT DISTINCT owner FROM pacer_runs WHERE state = 'running' AND owner NOT NULL")
    }
    // One of this release may have upgraded the store meanwhile.
    guard let other = try Heartbeat(of: store)?.process ?? owners.first(where: store.isAlive),
      try hasOlderFormat()
    else { return }
    throw Failure.work(
      "an older Pacer (process \(other.pid)) is working on \(path), which has to be upgraded",
      remedy: "Restart the service, or stop that process and try again.")
  }
}
