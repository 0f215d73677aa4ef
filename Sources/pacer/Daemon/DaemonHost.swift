import PacerAPI
import PacerDelivery
import PacerEngine
import PacerHTTP
import PacerStore
import PacerSystem
import PacerTime

/// What the API's threads see of the daemon.
struct DaemonHost: Host {
  let current: CurrentProduct
  let link: DaemonLink

  var backend: Backend { current.backend }
  var stall: String? { link.stall }

  func status(of store: Store) throws -> JSON {
    let status: Status = try Status(of: Session(current.get(), store: store))
    return status.json.merging(["findings": status.problems, "stall": stall])
  }

  func dryRun(of job: JobName) throws -> JSON {
    try DryRunProcess(under: current.get().configuration).report(on: job)
  }

  func moveClock(jumping: Bool, to destination: @escaping @Sendable (Instant) throws -> Instant)
    throws -> Instant
  {
    try link.ask { scheduler in
      let store: Store = scheduler.workplace.store
      let end: Instant = try destination(store.read(\.now))
      if jumping { try store.moveClock(to: end) }
      try scheduler.travel(to: end) { _ in link.beat(trouble: nil) }
      return end
    }
  }

  /// Nil if the API is turned off, or no address was asked for and the usual one is taken.
  func startServer(at requested: ListenAddress?) throws -> Server? {
    let settings: APISettings = current.get().configuration.api
    guard settings.isEnabled || requested != nil else { return nil }
    let address: ListenAddress? = requested ?? settings.address
    try address.map(settings.check)
    if backend.isSandbox { SentLog.shared.turnOn() }
    do {
      let listener: Listener = try Listener(address ?? APISettings.usualAddress)
      return try Server(listener, service: API(host: self), limits: settings.limits)
    } catch let error as Listener.AddressInUse where address == nil {
      // A second daemon on one store, or a busy port, is no reason to leave the jobs undone.
      Log.warn("running without the API", ["error": "\(error)"])
      return nil
    }
  }
}
