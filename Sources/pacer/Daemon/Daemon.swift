import PacerEngine
import PacerHTTP
import PacerStore
import PacerSystem
import PacerTime

/// Steps the scheduler for as long as there is work, and sleeps in between.
final class Daemon {
  private let arguments: Arguments
  private let signals: Signals
  private let shifts: Shifts
  private let sleeper: Sleeper
  private let link: DaemonLink
  private let server: Server?
  private var manager: ServiceManager
  private var condition: Condition = Condition()
  private var troubles: Troubles = Troubles()
  private var demo: DemoIdleness?
  /// The zone data that the scheduler on duty was built from.
  private var zoneEdition: ZoneEdition
  private var sinceZoneCheck: Stopwatch = Stopwatch()
  private var sinceHeartbeat: Stopwatch?
  private var sinceStop: Stopwatch?

  private static let checkpointTime: Span = .milliseconds(15)
  private static let zoneCheckInterval: Span = .seconds(10)

  init(_ call: Call, address: ListenAddress?, signals: Signals) throws {
    arguments = call.arguments
    self.signals = signals
    manager = try ServiceManager()
    // Before any zone is read, so that a change in between is noticed.
    zoneEdition = try ZoneDatabase.editionInUse()
    shifts = try Shifts(session: call.open(migrating: true))
    sleeper = Sleeper(store: shifts.store)
    link = try DaemonLink()
    demo = try shifts.store.read { try $0.get(.isDemo) } == true ? DemoIdleness() : nil
    server = try DaemonHost(current: shifts.current, link: link).startServer(at: address)
  }

  /// What other threads work with.
  var current: CurrentProduct { shifts.current }

  /// Where the API listens, if it does.
  var address: ListenAddress? { server?.address }

  func run() throws {
    configureLog()
    beat()
    condition.note(hold: try shifts.store.clockState().hold)
    Log.info(
      "ready",
      [
        "version": Program.version, "store": shifts.store.location.path,
        "listen": server?.address.description,
      ])
    manager.ready(status: status)
    while !isFinished {
      do {
        try turn()
      } catch let loss as StoreLost {
        Log.error("stopping", ["error": "\(loss)"])
        manager.stopping(status: "\(loss)")
        throw loss
      } catch  where error.mayPass || (error as? StoreError)?.isEnvironmental == true {
        troubles.report(error, of: "store")
        condition.note(fault: error)
        manager.show(status: status)
        let rest: Span = min(Setback.firstRest, manager.timeToNextFeed ?? .days(1))
        waitUntilReadable(wakers, milliseconds: rest.milliseconds)
      }
      link.beat(trouble: sinceStop == nil ? condition.stall : "the daemon is stopping")
      link.runErrands(with: shifts.onDuty)
      handleSignals()
      watchZoneData()
      beat()
      manager.feedWatchdog()
    }
    Log.info("stopped")
  }

  private var wakers: [Descriptor] { [signals.descriptor, link.bell.descriptor] + shifts.bells }

  private var status: String {
    guard sinceStop == nil else { return "Stopping, with \(shifts.inFlight) in flight" }
    let product: Product = current.get().product
    return condition.status(lacking: product.badFiles.first ?? product.key.fault)
  }

  private var isFinished: Bool {
    sinceStop.map {
      shifts.inFlight + (server?.inFlight ?? 0) == 0 || $0.elapsed > Scheduler.longestShutdown
    } ?? false
  }

  private func turn() throws {
    try shifts.store.confirmIdentity()
    try sleeper.mark()
    try demo?.check(
      shifts.store, limit: current.get().configuration.demoResetAfter,
      catalog: current.get().product.catalog)
    let step: Scheduler.Step = try shifts.step()
    for (job, error) in step.failures { troubles.report(error, of: job.rawValue) }
    condition.note(hold: step.hold)
    condition.note(fault: shifts.fault)
    manager.show(status: status)
    if step.didWork { return }
    if shifts.inFlight == 0, step.nextDue ?? .latest > step.now + Self.checkpointTime {
      shifts.store.checkpointAhead()
      // An overwrite during the sleep would otherwise pass for this checkpoint.
      try shifts.store.confirmIdentity()
    }
    // A fake clock brings no deadline nearer. Whoever moves it commits, which wakes the sleeper.
    guard !step.isClockFake, let due = step.nextDue,
      due - SystemClock().now < manager.timeToNextFeed ?? .days(1)
    else { return try sleeper.sleep(for: manager.timeToNextFeed, orUntil: wakers) }
    try sleeper.sleep(until: due, orUntil: wakers)
  }

  private func handleSignals() {
    while let signal = signals.next() {
      guard sinceStop == nil else { continue }
      switch signal {
      case .stop: stop()
      case .reload: reload()
      }
    }
  }

  private func stop() {
    Log.info("stopping", ["in_flight": shifts.inFlight])
    sinceStop = Stopwatch()
    manager.stopping(status: status)
    server?.stop()
    shifts.shutDown()
  }

  private func reload() {
    manager.reloading()
    do {
      // Reading a configuration sets the log up, even one that is then refused.
      defer { configureLog() }
      try followZoneData()
      try shifts.handOver(to: Configuration(arguments), isNew: true)
      (condition.refusedReload, sinceHeartbeat) = (nil, nil)
      beat()
    } catch {
      condition.refusedReload = "\(error)"
    }
    if let cause = condition.refusedReload {
      Log.error("keeping the old configuration", ["error": cause])
    } else {
      Log.info("reloaded")
    }
    manager.ready(status: status)
  }

  private func watchZoneData() {
    guard sinceStop == nil, sinceZoneCheck.elapsed >= Self.zoneCheckInterval else { return }
    sinceZoneCheck = Stopwatch()
    do {
      try followZoneData()
    } catch {
      troubles.report(error, of: "time zones")
    }
  }

  /// Schedules are read again from the job files in memory: edits on disk wait for a reload.
  private func followZoneData() throws {
    guard try ZoneDatabase.editionOnDisk() != zoneEdition else { return }
    ZoneDatabase.forgetCached()
    let edition: ZoneEdition = try ZoneDatabase.editionInUse()
    try shifts.handOver(to: current.get().configuration, isNew: false)
    zoneEdition = edition
    Log.info("the zone data has changed", ["edition": edition.rawValue])
  }

  /// Takes up the store's key once it is back, or a new one that an admin has given it.
  private func followKeyFile() throws {
    let (configuration, product): CurrentProduct.Pair = current.get()
    let file: KeyFile = configuration.keyFile(of: shifts.store)
    guard try product.key.fault != nil || !file.isOwn(product.key), try file.read().fault == nil
    else { return }
    try shifts.handOver(to: configuration, isNew: false)
    Log.info(product.key.fault == nil ? "the key has changed" : "the key is back")
  }

  private func configureLog() { current.get().configuration.configureLog(level: .info) }

  private func beat() {
    guard sinceHeartbeat.map({ $0.elapsed >= Heartbeat.interval }) ?? true else { return }
    sinceHeartbeat = Stopwatch()
    do {
      let product: Product = current.get().product
      try Heartbeat.beat(
        for: shifts.store.location, catalog: product.catalog,
        filesSetAside: product.badFiles.count)
      if shifts.store.isLogLarge { try shifts.store.tidyLog() }
      if sinceStop == nil { try followKeyFile() }
    } catch {
      troubles.report(error, of: "housekeeping")
    }
  }
}
