import PacerEngine
import PacerHTTP
import PacerStore
import PacerSystem
import PacerTime

/// Steps the scheduler for as long as there is work, and sleeps in between.
final class Daemon {
  private let arguments: Arguments
  private let signals: Signals
  private let log: Log
  private let schedulers: SchedulerSet
  private let sleeper: Sleeper
  private let link: DaemonLink
  private let server: Server?
  private var manager: ServiceManager
  private var health: Health
  private var errorLog: ThrottledLog
  private var demo: DemoIdleness?
  /// The zone data that the active scheduler was built from.
  private var zoneEdition: ZoneEdition
  private var sinceZoneCheck: Stopwatch = .init()
  private var sinceHeartbeat: Stopwatch?
  private var sinceStop: Stopwatch?

  private static let checkpointTime: Span = .milliseconds(15)
  private static let zoneCheckInterval: Span = .seconds(10)

  init(_ call: Call, address: ListenAddress?, signals: Signals) throws {
    arguments = call.arguments
    self.signals = signals

    // Before any zone is read, so that a change in between is noticed.
    zoneEdition = try ZoneDatabase.editionInUse()
    schedulers = try SchedulerSet(runtime: call.open(migrating: true))
    log = schedulers.store.log
    manager = try ServiceManager(log: log)
    (health, errorLog) = (Health(log: log), ThrottledLog(log: log))
    sleeper = Sleeper(store: schedulers.store)
    link = try DaemonLink()
    demo = try schedulers.store.read { try $0.get(.isDemo) } == true ? DemoIdleness() : nil
    server = try DaemonHost(current: schedulers.current, link: link).startServer(at: address)
  }

  /// What other threads work with.
  var current: CurrentProduct { schedulers.current }

  /// Where the API listens, if it does.
  var address: ListenAddress? { server?.address }

  func run() throws {
    configureLog()
    beat()
    health.note(hold: try schedulers.store.clockState().hold)
    log.info(
      "ready",
      [
        "version": Program.version, "store": schedulers.store.location.path,
        "listen": server?.address.description,
      ])
    manager.ready(status: status)
    while !isFinished {
      do {
        try iterate()
      } catch let loss as StoreLost {
        log.error("stopping", ["error": "\(loss)"])
        manager.stopping(status: "\(loss)")
        throw loss
      } catch  where error.isOfTheMachine {
        errorLog.report(error, of: "store")
        health.note(fault: error)
        manager.show(status: status)
        let rest: Span = min(Cooldown.firstRest, manager.timeToNextFeed ?? .days(1))
        waitUntilReadable(wakers, milliseconds: rest.milliseconds)
      }
      link.beat(stall: sinceStop == nil ? health.stall : "the daemon is stopping")
      link.runPendingCalls(with: schedulers)
      handleSignals()
      watchZoneData()
      beat()
      manager.feedWatchdog()
    }
    log.info("stopped")
  }

  private var wakers: [Descriptor] {
    [signals.descriptor, link.wakeup.descriptor] + schedulers.wakeups
  }

  private var status: String {
    guard sinceStop == nil else { return "Stopping, with \(schedulers.inFlight) in flight" }
    let product: Product = current.get().product
    return health.status(lacking: product.badFiles.first ?? product.key.fault)
  }

  private var isFinished: Bool {
    sinceStop.map {
      schedulers.inFlight + (server?.inFlight ?? 0) == 0 || $0.elapsed > Scheduler.longestShutdown
    } ?? false
  }

  private func iterate() throws {
    try schedulers.store.confirmIdentity()
    try sleeper.mark()
    try demo?.check(
      schedulers.store, limit: current.get().configuration.demoResetAfter,
      catalog: current.get().product.catalog)
    let step: Scheduler.Step = try schedulers.step()
    for (job, error) in step.failures { errorLog.report(error, of: job.rawValue) }
    health.note(hold: step.hold)
    health.note(fault: schedulers.fault)
    manager.show(status: status)
    if step.didWork { return }
    let hasTimeToCheckpoint: Bool = (step.nextDue ?? .latest) > step.now + Self.checkpointTime
    if schedulers.inFlight == 0, hasTimeToCheckpoint {
      schedulers.store.checkpointAhead()
      // Sample the file again after the checkpoint. Otherwise an overwrite during the sleep would
      // be mistaken for the checkpoint's own changes.
      try schedulers.store.confirmIdentity()
    }
    // A fake clock does not advance during a sleep, so its deadlines are not waited for. Moving it
    // is a commit, which wakes the sleeper.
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
    log.info("stopping", ["in_flight": schedulers.inFlight])
    sinceStop = Stopwatch()
    manager.stopping(status: status)
    server?.stop()
    schedulers.shutDown()
  }

  private func reload() {
    manager.reloading()
    do {
      try followZoneData()
      try schedulers.reconfigure(to: Configuration(arguments), isNew: true)
      configureLog()
      (health.refusedReload, sinceHeartbeat) = (nil, nil)
      beat()
    } catch {
      health.refusedReload = "\(error)"
    }
    if let cause = health.refusedReload {
      log.error("keeping the old configuration", ["error": cause])
    } else {
      log.info("reloaded")
    }
    manager.ready(status: status)
  }

  private func watchZoneData() {
    guard sinceStop == nil, sinceZoneCheck.elapsed >= Self.zoneCheckInterval else { return }
    sinceZoneCheck = Stopwatch()
    do {
      try followZoneData()
    } catch {
      errorLog.report(error, of: "time zones")
    }
  }

  /// Schedules are read again from the job files in memory: edits on disk wait for a reload.
  private func followZoneData() throws {
    guard try ZoneDatabase.editionOnDisk() != zoneEdition else { return }
    ZoneDatabase.forgetCached()
    let edition: ZoneEdition = try ZoneDatabase.editionInUse()
    try schedulers.reconfigure(to: current.get().configuration, isNew: false)
    zoneEdition = edition
    log.info("the zone data has changed", ["edition": edition.rawValue])
  }

  /// Takes up the store's key once it is back, or a new one that an admin has given it.
  private func followKeyFile() throws {
    let (configuration, product): CurrentProduct.Pair = current.get()
    let file: KeyFile = configuration.keyFile(of: schedulers.store)
    let needsNewKey: Bool = try product.key.fault != nil || !file.isOwn(product.key)
    guard needsNewKey, try file.read().fault == nil else { return }
    try schedulers.reconfigure(to: configuration, isNew: false)
    log.info(product.key.fault == nil ? "the key has changed" : "the key is back")
  }

  private func configureLog() {
    let configuration: Configuration = current.get().configuration
    log.configure(level: configuration.logLevel ?? .info, format: configuration.logFormat)
  }

  private func beat() {
    guard sinceHeartbeat.map({ $0.elapsed >= Heartbeat.interval }) ?? true else { return }
    sinceHeartbeat = Stopwatch()
    do {
      let product: Product = current.get().product
      try Heartbeat.beat(
        for: schedulers.store.location, catalog: product.catalog,
        filesSetAside: product.badFiles.count)
      if schedulers.store.isLogLarge { try schedulers.store.tidyLog() }
      if sinceStop == nil { try followKeyFile() }
    } catch {
      errorLog.report(error, of: "housekeeping")
    }
  }
}
