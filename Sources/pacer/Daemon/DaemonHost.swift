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

  private static let longestDryRun: Span = .minutes(5)

  var backend: Backend { current.backend }
  var stall: String? { link.stall }

  func status(of store: Store) throws -> DaemonStatus {
    let status = try Status(of: Runtime(current.get(), store: store))
    return DaemonStatus(report: status.report, findings: status.problems, stall: stall)
  }

  /// The daemon's log and metrics see nothing of it, since the copy of the store has its own.
  func dryRun(of job: JobName, by actor: Actor, on store: Store) throws -> DryRun {
    let limit = TimeLimit(Self.longestDryRun)
    do {
      let rehearsal = try Rehearsal(
        of: Runtime(current.get(), store: store), isSilent: true, stop: limit)
      return try DryRun(in: rehearsal) {
        try ManualRun(of: job.rawValue, in: $0.catalog, by: actor).perform(
          on: $0.store, stoppingOn: limit
        ).work
      }
    } catch {
      throw Failure.work("the dry run failed: \(error)").because(.wrongState)
    }
  }

  func moveClock(jumping: Bool, to destination: @escaping @Sendable (Instant) throws -> Instant)
    throws -> Instant
  {
    try link.ask { schedulers in
      let store: Store = schedulers.store
      let end: Instant = try destination(store.read(\.now))
      if jumping { try store.moveClock(to: end) }
      try schedulers.active.travel(to: end) { _ in link.beat(stall: nil) }
      return end
    }
  }

  func takeSnapshot() throws -> Instant {
    try link.ask { schedulers in
      try schedulers.active.settleAll()
      return try Snapshot(of: schedulers.store).take()
    }
  }

  func resetToSnapshot() throws -> Instant {
    try link.ask { schedulers in
      let snapshot = try Snapshot(of: schedulers.store)
      try snapshot.requireOne()
      return try schedulers.startingAfresh(after: snapshot.restoreWithoutMail)
    }
  }

  /// Nil if the API is turned off.
  func startServer(at requested: ListenAddress?) throws -> Server? {
    let settings: APISettings = current.get().configuration.api
    guard settings.isEnabled || requested != nil else { return nil }
    let address: ListenAddress? = requested ?? settings.address
    try address.map(settings.check)
    let log: Log = current.get().configuration.location.log
    let listener = try Listener(address ?? APISettings.usualAddress)
    return try Server(listener, service: API(host: self), limits: settings.limits, log: log)
  }
}

/// What `pacer status --json` gives, with each problem in parts.
struct DaemonStatus: Record {
  @Inline var report: Status.Report
  let findings: [Finding]
  let stall: String?
}

private struct TimeLimit: StopRequest {
  private let limit: Span
  private let stopwatch: Stopwatch = .init()

  init(_ limit: Span) { self.limit = limit }

  var wakeup: Descriptor? { nil }

  func takeStop() -> Bool { stopwatch.elapsed > limit }
}
